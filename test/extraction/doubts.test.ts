import { describe, expect, it } from 'vitest';
import { databases } from '../support/databases.js';
import {
  always,
  answering,
  fact,
  isExtraction,
  modelSubject,
  NO_FALLBACK,
  reasonsOf,
  shownId,
} from '../support/extracting.js';
import { httpError } from '../support/scripted-model.js';
import { claims, NO_MODELS } from '../support/stores.js';

// Without the trained models, so that what is tested is the procedure and not their scores.
const plainSubject = (options = {}) => modelSubject({ ...NO_MODELS, ...NO_FALLBACK, ...options });

const facts = (...new_facts) => ({ new_facts, relations: [] });
const update = (content: string, fields = {}) => ({
  updated_facts: [{ target_id: 'f1', content, evidence_episode_ids: ['e1'], ...fields }],
});
const PORTO = fact('lives_in', 'Maya lives in Porto.', { value: 'Porto' });
const MAYBE_OSLO = ['I might move to Oslo.', update('Maya lives in Oslo.', { value: 'Oslo' })] as const;

describe('a quote', () => {
  it.each([
    ['in other case and punctuation', 'i live in "porto"', 'I live in Porto.'],
    ['that stops short of the value', 'I live in', 'I live in Porto.'],
    ['with words left out', 'I live … Porto', 'I live in Porto.'],
  ])('%s is found', async (_form, quote, stored) => {
    const { turn, current } = await plainSubject();
    await turn('Hello again. I live in Porto.', facts({ ...PORTO, quote }));
    expect((await current())[0].evidence[0].quote).toBe(stored);
  });

  it.each([
    ['an assistant', ['Hi.', { role: 'assistant', content: 'I live in Porto.' }], "a person's own words"],
    ['a tool', [{ role: 'tool', content: 'I live in Porto.' }, 'Go on.'], "a person's own words"],
    ['a code fence', ['Lies das:\n```\nI live in Porto.\n```'], 'pasted'],
    ['a block quotation', ['> I live in Porto.\nWer schreibt so was?'], 'pasted'],
  ])('from %s is rejected', async (_source, said, reason) => {
    const { turn } = await plainSubject();
    const evidence_episode_ids = said.map((_, index) => `e${index + 1}`);
    const report = await turn(said, facts({ ...PORTO, quote: 'I live in Porto.', evidence_episode_ids }));
    expect(report).toMatchObject({ applied: 0, rejected: 1 });
    expect(reasonsOf(report)).toContain(reason);
  });

  it('cannot hide the rest of its sentence', async () => {
    const { turn } = await plainSubject();
    expect(await turn("I don't live in Porto.", facts({ ...PORTO, quote: 'live in Porto' }))).toMatchObject({
      held: 1,
    });
  });

  it.each(["Sounds good, let's go with that.", 'I recommend PostgreSQL 16 on RDS.', undefined])(
    'of %j makes a decision of an accepted proposal',
    async (quote) => {
      const { turn, current } = await plainSubject();
      await turn(
        [
          { role: 'assistant', content: 'I recommend PostgreSQL 16 on RDS.' },
          "Sounds good, let's go with that.",
        ],
        facts(
          fact('database', 'Maya chose PostgreSQL 16 on RDS.', {
            kind: 'decision',
            quote,
            evidence_episode_ids: ['e1', 'e2'],
          }),
        ),
      );
      expect(await current()).toMatchObject([
        { basis: 'stated', evidence: [{ origin: 'human' }, { origin: 'model', context: true }] },
      ]);
    },
  );
});

it.each([
  ['We were a team of 6 and hired 2 more.', "Maya's team has 8 people.", 1],
  ['We were a team of 6 and hired 2 more.', "Maya's team has 9 people.", 0],
  ['My commute takes 2 hours.', "Maya's commute takes 120 minutes.", 1],
  ['My commute takes 2 hours.', "Maya's commute takes 20 minutes.", 0],
  ['I keep three dozen goats.', 'Maya keeps 36 goats.', 1],
  ['I keep half a dozen goats.', 'Maya keeps 18 goats.', 0],
  ['I start work at ten past four.', 'Maya starts work at 16:10.', 1],
  ['I start work at twenty to one.', 'Maya starts work at 12:40.', 1],
  ['I start work at ten past four.', 'Maya starts work at 3:50.', 0],
  ['I am 30 today.', 'Maya was born in 1995.', 1],
  ['I am 30 today.', 'Maya was born in 1990.', 0],
  ['I live in NYC.', 'Maya lives in New York City.', 1, 'New York City'],
  ['I live in NYC.', 'Maya lives in New Jersey.', 0, 'New Jersey'],
])('code works out whether "%s" gives "%s": %i', async (said, content, applied, value = undefined) => {
  const { turn } = await plainSubject();
  expect(await turn(said, facts(fact('note', content, { value })))).toMatchObject({ applied });
});

it.each(['Hmm, let me ask the team.', 'Why that one?', "I don't think so."])(
  'a proposal that is answered with "%s" is held',
  async (reply) => {
    const { turn } = await plainSubject();
    const chosen = fact('database', 'Maya chose PostgreSQL.', { evidence_episode_ids: ['e1', 'e2'] });
    const said = [{ role: 'assistant', content: 'I recommend PostgreSQL.' }, reply];
    expect(await turn(said, facts(chosen))).toMatchObject({ held: 1 });
  },
);

it.each([
  ["Good, I'll take that.", { applied: 1 }],
  ['No, too heavy.', { held: 1 }],
])('a proposal that follows the question rests on the reply "%s"', async (reply, outcome) => {
  const { turn } = await plainSubject();
  const said = ['Which tent for the Iceland trip?', { role: 'assistant', content: 'A Hilleberg.' }, reply];
  const chosen = fact('tent', 'Maya chose a Hilleberg tent for the Iceland trip.', {
    evidence_episode_ids: ['e1', 'e2', 'e3'],
  });
  expect(await turn(said, facts(chosen))).toMatchObject(outcome);
});

it.each([
  ['I teach chemistry at a school.', 'Maya teaches chemistry at a school in Leeds.', 'Leeds'],
  ['My sister and I run a bakery.', 'Ines and Maya run a bakery.', 'Ines'],
])('"%s" does not give "%s", since nobody mentioned %s', async (said, content, name) => {
  const { turn } = await modelSubject(NO_FALLBACK);
  const reply = facts(fact('work', content));
  expect(reasonsOf(await turn(said, reply))).toBe(`Nobody mentioned "${name}".`);
  const later = await turn([said, `That reminds me of ${name}.`], reply);
  expect(reasonsOf(later)).not.toContain('Nobody mentioned');
});

describe('in any language', () => {
  it.each([
    ['Soy alérgica a los cacahuetes.', 'Maya es alérgica a los cacahuetes.', 'cacahuetes', 1],
    ['Soy alérgica a los cacahuetes.', 'Maya es alérgica al marisco.', 'marisco', 0],
    ['Je prends 20 mg chaque matin.', 'Maya prend 50 mg chaque matin.', '50 mg', 0],
    ['Ich habe zwei Kinder.', 'Maya hat 2 Kinder.', '2', 1],
    ['大阪に住んでいます。', 'Mayaは東京に住んでいる。', '東京', 0],
  ])('"%s" as "%s" (%s) makes %i', async (said, content, value, applied) => {
    const { turn } = await plainSubject();
    expect(await turn(said, facts(fact('note', content, { value, quote: said })))).toMatchObject({
      applied,
      held: 1 - applied,
    });
  });
});

describe('a date, said on 10 March 2025,', () => {
  it.each([
    ['Vorgestern habe ich geheiratet.', '2025-03-08', { dateEstimated: false, precision: 'day' }],
    ['I married two Christmases ago.', '2023-12', { dateEstimated: true, precision: 'month' }],
    ['Przedwczoraj wzięłam ślub.', '2025-03-08', { dateEstimated: true, precision: 'day' }],
  ])('is kept for "%s"', async (said, valid_at, expected) => {
    const { turn, current } = await plainSubject();
    await turn(said, facts(fact('event', `Maya: ${said}`, { valid_at, quote: said })));
    expect(await current()).toMatchObject([{ ...expected, validFrom: expect.stringContaining(valid_at) }]);
  });

  it.each([
    ['I married yesterday.', 'Maya married on 2 January 2025.', '2025-01-02', { rejected: 1 }],
    ['I married two Christmases ago.', 'Maya married.', '2025-03-10', { held: 1 }],
    ['Gestern habe ich geheiratet.', 'Maya hat geheiratet.', '2025-01-02', { held: 1 }],
  ])('is not believed against "%s"', async (said, content, valid_at, outcome) => {
    const { turn } = await plainSubject();
    expect(await turn(said, facts(fact('event', content, { valid_at })))).toMatchObject({
      applied: 0,
      ...outcome,
    });
  });
});

describe('an update', () => {
  it('is dated, in any language', async () => {
    const { turn, current } = await plainSubject();
    await turn('I live in Porto.', facts(PORTO));
    const content = 'Maya wohnt seit dem 9. März 2025 in Köln.';
    await turn(
      'Vorgestern bin ich nach Köln umgezogen.',
      update(content, { value: 'Köln', valid_at: '2025-03-09' }),
    );
    expect(await current()).toMatchObject([
      { claim: content, validFrom: expect.stringContaining('2025-03-09') },
    ]);
  });

  const DOUBLED = 'My doctor doubled my dose.';
  it.each([
    [40, 1, DOUBLED],
    [40, 1, undefined],
    [60, 0, DOUBLED],
  ])('of a doubled 20mg to %img makes %i, with the quote %j', async (dose, applied, quote) => {
    const { turn } = await plainSubject();
    await turn('I take 20mg of citalopram.', facts(fact('dose', 'Maya takes 20mg of citalopram.')));
    expect(await turn(DOUBLED, update(`Maya takes ${dose}mg of citalopram.`, { quote }))).toMatchObject({
      applied,
    });
  });

  it('may refine its target, which stays true, and goes when either message is forgotten', async () => {
    const { turn, current, memory, store } = await plainSubject();
    await turn('I have a dog.', facts(fact('pet', 'Maya has a dog.')));
    await turn('My dog is a beagle.', update('Maya has a dog, a beagle.', { refines: true }));
    const [refined, ...others] = await current({ all: true });
    expect(others).toEqual([]);
    expect(refined).toMatchObject({
      claim: 'Maya has a dog, a beagle.',
      current: true,
      evidence: { length: 2 },
    });
    expect((await memory.context('dog')).text).not.toContain('outdated');

    await memory.erase({ episodeId: refined.evidence[0].episodeId });
    expect(await claims(memory)).toEqual(['Maya has a dog.']);
    expect(
      (await store.doctor()).checks.filter(({ name, status }) => name !== 'model' && status === 'failed'),
    ).toEqual([]);
  });

  it('that claims to refine a value, but drops it, leaves it in the history', async () => {
    const { turn, current } = await plainSubject();
    await turn('I live in Porto.', facts(PORTO));
    await turn('I live in Ghent.', update('Maya lives in Ghent.', { refines: true }));
    expect((await current({ all: true })).map(({ current }) => current).sort()).toEqual([false, true]);
  });
});

describe('one reply', () => {
  it('ends a tie of any type, and replaces a rule', async () => {
    const { turn, memory, model } = await plainSubject();
    const tie = { head: 'Priya', type: 'cto_of', tail: 'Larkfield', evidence_episode_ids: ['e1'] };
    const rule = { evidence_episode_ids: ['e1'] };
    await turn('Priya is the CTO of Larkfield. Use metric units.', {
      relations: [{ ...tie, content: 'Priya is the CTO of Larkfield.' }],
      new_rules: [{ ...rule, content: 'Use metric units.' }],
    });
    await turn('Priya left Larkfield. Use imperial units.', ({ user }) => ({
      relations: [{ ...tie, content: 'Priya left Larkfield.', ended: true }],
      new_rules: [{ ...rule, content: 'Use imperial units.', replaces: shownId(user, 'metric') }],
    }));
    expect((await claims(memory)).sort()).toEqual(['Priya left Larkfield.', 'Use imperial units.']);
    expect(model.calls).toHaveLength(2);
  });

  it('may correct itself, in any language, and the old words are marked', async () => {
    const { turn, memory, model } = await plainSubject();
    const seats = (count: number, id: string, replaces?: string) =>
      fact('seats', `Der Pilot hat ${count} Plätze.`, {
        subject: 'Pilot',
        evidence_episode_ids: [id],
        replaces,
      });
    await turn(
      ['Der Pilot hat 20 Plätze.', 'Nein, er hat 30 Plätze.'],
      facts(seats(20, 'e1'), seats(30, 'e2', 'e1')),
    );
    expect(await claims(memory)).toEqual(['Der Pilot hat 30 Plätze.']);
    expect((await memory.context('Pilot Plätze')).text).not.toMatch(/^- Maya: Der Pilot hat 20/m);
    expect(model.calls).toHaveLength(1);
  });

  it('that cites a habit and its end is true from the end', async () => {
    const { turn, current } = await plainSubject();
    await turn(
      ['I swim every morning.', { content: "I don't swim any more.", at: '2025-07-01T09:00:00Z' }],
      facts(fact('habit', 'Maya no longer swims every morning.', { evidence_episode_ids: ['e1', 'e2'] })),
    );
    expect(await current()).toMatchObject([{ validFrom: expect.stringContaining('2025-07-01') }]);
  });

  it.each([
    ['supersedes', 1],
    ['consistent', 2],
  ])('that leaves a conflict open has the model compare: %s', async (verdict, left) => {
    const { turn, current } = await plainSubject();
    await turn('Ich fahre einen Golf.', facts(fact('car', 'Maya fährt einen Golf.')));
    await turn('Ich fahre einen Polo.', facts(fact('car', 'Maya fährt einen Polo.')), {
      answers: answering(verdict),
    });
    expect(await current()).toHaveLength(left);
  });
});

describe('what is in doubt', () => {
  it('costs one comparison, however many conflicts a reply leaves open', async () => {
    const { turn, memory, model } = await plainSubject();
    const tell = (car: string, drink: string, options = {}) =>
      turn(
        [`Ich fahre einen ${car}.`, `Ich trinke morgens ${drink}.`],
        facts(
          fact('car', `Maya fährt einen ${car}.`),
          fact('drink', `Maya trinkt morgens ${drink}.`, { evidence_episode_ids: ['e2'] }),
        ),
        options,
      );
    await tell('Golf', 'Kaffee');
    await tell('Polo', 'Tee', { answers: answering('supersedes') });
    expect((await claims(memory)).sort()).toEqual(['Maya fährt einen Polo.', 'Maya trinkt morgens Tee.']);
    expect(model.calls.filter(({ user }) => user.includes('Earlier: '))).toHaveLength(1);
  });

  it.each([
    ['supports it', answering('supported'), { applied: 1 }],
    ['takes it back', answering('unsupported'), { rejected: 1 }],
    ["can't tell", answering('unclear'), { held: 1 }],
    ['agrees with everything', always('supported'), { held: 1 }],
    ['denies everything', always('unsupported'), { held: 1 }],
    ['fails', httpError(400), { held: 1 }],
  ])('is put to the model, which %s', async (_answer, answers, outcome) => {
    const { turn } = await plainSubject();
    await turn('I live in Porto.', facts(PORTO));
    expect(await turn(...MAYBE_OSLO, { answers })).toMatchObject({ ...outcome, pending: 0 });
  });

  it.each([
    ['supported', { duplicates: 1, rejected: 0 }, 2],
    ['unsupported', { duplicates: 0, rejected: 1 }, 1],
    ['unclear', { duplicates: 0, rejected: 1, held: 0 }, 1],
  ])('may be a confirmation in other words, which the model finds %s', async (answer, outcome, quotes) => {
    const { turn, current } = await plainSubject();
    await turn('Soy zurda.', facts(fact('hand', 'Maya es zurda.')));
    const again = 'Escribo con la izquierda.';
    expect(await turn(again, { confirmations: ['f1'] }, { answers: answering(answer) })).toMatchObject(
      outcome,
    );
    expect((await current())[0].evidence).toHaveLength(quotes);
  });

  it('may be a claim with no word of its message, which stands if the model supports it', async () => {
    const { turn } = await plainSubject();
    const dentist = facts(fact('occupation', 'Maya is a dentist.'));
    expect(await turn('I fix teeth all day.', dentist)).toMatchObject({ rejected: 1 });
    expect(await turn('I fix teeth all day.', dentist, { answers: answering('supported') })).toMatchObject({
      applied: 1,
    });
  });

  it('costs one call, however much there is', async () => {
    const { turn, model } = await plainSubject();
    const items = ['Rome', 'Oslo', 'Riga'].map((city) => fact('lives_in', city));
    await turn('I might move to Rome. I might move to Oslo. I might move to Riga.', facts(...items));
    expect(model.calls.map(isExtraction)).toEqual([true, false]);
  });

  it.each(databases)('has the old value shown as questioned while it waits, on $name', async ({ create }) => {
    const { turn, memory, current } = await plainSubject({ database: await create() });
    await turn('I live in Porto.', facts(PORTO));
    await turn(...MAYBE_OSLO);
    expect(await current()).toMatchObject([{ value: 'Porto', questioned: true }]);
    expect((await memory.context('Where do I live?')).text).toContain('questioned');
    expect((await memory.surface()).text).toContain('questioned');

    const [held] = (await memory.candidates()).items;
    await memory.decide(held.id, { action: 'discarded', reason: 'Only a thought.' });
    expect(await current()).toMatchObject([{ value: 'Porto', questioned: false }]);
  });

  it('no longer questions a value that is said again', async () => {
    const { turn, current } = await plainSubject();
    await turn('I live in Porto.', facts(PORTO));
    await turn(...MAYBE_OSLO);
    await turn('I live in Porto.', { confirmations: ['f1'] });
    expect(await current()).toMatchObject([{ questioned: false }]);
  });

  it('is applied with a mark if the settings say so, until it is said again', async () => {
    const { turn, memory, current } = await plainSubject({ doubtful: 'apply' });
    await turn('I live in Porto.', facts(PORTO));
    expect(await turn(...MAYBE_OSLO)).toMatchObject({ applied: 1, held: 0 });
    expect(await current()).toMatchObject([{ value: 'Oslo', unverified: true }]);
    expect((await memory.context('Where do I live?')).text).toContain('unverified');
    await turn('I live in Oslo.', { confirmations: ['f1'] });
    expect(await current()).toMatchObject([{ value: 'Oslo', unverified: false }]);
  });
});

it('does not reject a year that is spelled out in words', async () => {
  const { turn } = await plainSubject();
  const said = 'I got married on the fourth of June, twenty twelve.';
  const married = fact('wedding', 'Maya got married on 4 June 2012.', {
    quote: said,
    valid_at: '2012-06-04',
  });
  expect(await turn(said, facts(married))).toMatchObject({ rejected: 0 });
});
