import { describe, expect, it } from 'vitest';
import {
  fact,
  isExtraction,
  modelSubject,
  NO_ANSWERS,
  NO_FACTS,
  NO_FALLBACK,
  reasonsOf,
  shownId,
} from '../support/extracting.js';
import { httpError, scriptedModel } from '../support/scripted-model.js';
import { claims, testSubject } from '../support/stores.js';

const checkedSubject = () => modelSubject(NO_FALLBACK);

const HOME = fact('lives_in', 'Maya lives in Porto.', { value: 'Porto' });
const CELLO = fact('instrument', 'Maya plays the cello.');

describe('a bad new fact is rejected with its reason, and the next one goes on', () => {
  it.each([
    ['no evidence', { evidence_episode_ids: undefined }, 'must list the episodes'],
    ['empty evidence', { evidence_episode_ids: [] }, 'must not be empty'],
    ['an invented episode', { evidence_episode_ids: ['e1', 'e9'] }, '"e9" is not among the ids shown'],
    ['an episode that does not say it', { content: 'Maya breeds alpacas in Peru.' }, 'do not say it'],
    ['no subject', { subject: '' }, 'subject'],
    ['a quote that nobody said', { quote: 'I have a flat in Porto.' }, 'is not in the episodes'],
    ['no predicate', { predicate: '?!' }, 'predicate'],
    ['the placeholder of the prompt', { subject: '...', predicate: '...', content: '...' }, 'predicate'],
    ['30 KB of content', { content: 'Porto '.repeat(5_000) }, 'content'],
    ['a sixth permanence', { permanence: 'forever' }, 'permanence'],
    ['an importance under 1', { importance: 0.5 }, 'importance'],
    ['an importance over 10', { importance: 11 }, 'importance'],
    ['an invented entity', { entity_id: 'n7' }, 'entity_id: "n7"'],
  ])('%s', async (_fault, fields, reason) => {
    const { turn, memory } = await checkedSubject();
    const report = await turn('I live in Porto. I play the cello.', {
      new_facts: [{ ...HOME, ...fields }, CELLO],
    });
    expect(report).toMatchObject({ applied: 1, rejected: 1, pending: 0 });
    expect(reasonsOf(report)).toContain(reason);
    expect(await claims(memory)).toEqual([CELLO.content]);
  });
});

describe('a new fact', () => {
  it.each(['permanent', 'stable', 'standard', 'volatile', 'ephemeral'])(
    'may be %s, and its importance is scaled',
    async (permanence) => {
      const { turn, current } = await checkedSubject();
      await turn('I live in Porto.', {
        new_facts: [{ ...HOME, permanence: permanence.toUpperCase(), importance: 8, tags: ['home'] }],
      });
      expect(await current()).toMatchObject([{ permanence, importance: 0.8, tags: ['home'] }]);
    },
  );

  it('may give a bare value as its content', async () => {
    const { turn, current } = await checkedSubject();
    await turn('I live in Porto.', { new_facts: [fact('lives_in', 'Porto')] });
    expect(await current()).toMatchObject([{ claim: 'Maya lives in Porto.', value: 'Porto' }]);
  });

  it.each([
    ['I live in Porto.', 'lives_in', 'Lives in Porto', 'Maya lives in Porto.'],
    ['I live in Porto.', 'lives_in', 'The user lives in Porto', 'Maya lives in Porto.'],
    ["I can't stand olives.", 'likes', 'dislikes olives', 'Maya dislikes olives.'],
    ['Smoked salmon is the best.', 'likes', 'smoked salmon', 'Maya likes smoked salmon.'],
    ['Peanuts make me ill.', 'allergy', 'Allergic to peanuts', 'Maya is allergic to peanuts.'],
    ["I'm not allergic to nuts.", 'allergy', 'not allergic to nuts', 'Maya is not allergic to nuts.'],
    ['I play the cello.', 'plays', 'the cello', 'Maya plays the cello.'],
    ['Chess is my thing.', 'interests', 'chess', "Maya's interests: chess."],
    ['I have two kids.', 'children', 2, "Maya's children: 2."],
    ['The demo is tomorrow.', 'plan', 'a demo tomorrow', "Maya's plan: a demo tomorrow (11 March 2025)."],
  ])('drawn from "%s" as %s: %j reads "%s"', async (said, predicate, content, claim) => {
    const { turn, memory } = await checkedSubject();
    await turn(said, { new_facts: [fact(predicate, content)] });
    expect(await claims(memory)).toEqual([claim]);
  });

  it('is not lost if it may be a paraphrase, unless it cites small talk', async () => {
    const { turn } = await checkedSubject();
    const reply = { new_facts: [fact('diet', 'vegetarian')] };
    expect(await turn("I don't eat meat.", reply)).toMatchObject({ rejected: 0 });
    expect(await turn('Ok, carry on.', reply)).toMatchObject({ applied: 0, rejected: 1 });
  });

  it('replaces another under an unknown predicate if the wording takes one value', async () => {
    const { turn, current } = await checkedSubject();
    await turn('My favourite colour is blue.', { new_facts: [fact('favorite_color', 'blue')] });
    await turn('Green is my favourite colour.', { new_facts: [fact('favorite_color', 'green')] });
    expect(await current()).toMatchObject([{ value: 'green' }]);
  });

  it('keeps every episode that supports it', async () => {
    const { turn, current } = await checkedSubject();
    await turn(['I live in Porto.', 'As I said, I live in Porto.'], {
      new_facts: [{ ...HOME, evidence_episode_ids: ['e1', 'e2'] }],
    });
    expect((await current())[0].evidence).toHaveLength(2);
  });

  it('may rest on a "yes" to the assistant', async () => {
    const { turn, current } = await checkedSubject();
    await turn([{ role: 'assistant', content: 'Do you play the cello?' }, 'Yes!'], {
      new_facts: [{ ...CELLO, evidence_episode_ids: ['e1', 'e2'] }],
    });
    expect(await current()).toMatchObject([{ claim: CELLO.content, basis: 'stated' }]);
  });

  it('may not rest on a "no"', async () => {
    const { turn, current } = await checkedSubject();
    await turn([{ role: 'assistant', content: 'Do you play the cello?' }, 'Nope.'], {
      new_facts: [{ ...CELLO, evidence_episode_ids: ['e1', 'e2'] }],
    });
    expect(await current()).toEqual([]);
  });

  it('is held if it adds what its evidence lacks', async () => {
    const { turn } = await checkedSubject();
    const report = await turn('I play the cello.', {
      new_facts: [fact('instrument', 'Maya has played the cello for 12 years.')],
    });
    expect(report).toMatchObject({ applied: 0, held: 1 });
  });

  it.each([{ subject: 'Owner' }, { subject: 'Music' }, { subject: 'The cellist', entity_id: 'n1' }])(
    'is anchored to the speaker by %j',
    async (fields) => {
      const { turn, current } = await checkedSubject();
      await turn('I play the cello.', { new_facts: [{ ...CELLO, ...fields }] });
      expect(await current()).toMatchObject([{ entity: 'Maya' }]);
    },
  );

  it("is held if it gives one speaker's words to another", async () => {
    const { turn } = await checkedSubject();
    const report = await turn([{ name: 'Jonas', content: 'I play the cello.' }, 'Lovely.'], {
      new_facts: [CELLO],
    });
    expect(report).toMatchObject({ applied: 0, held: 1 });
  });
});

describe('a temporal fact', () => {
  const weight = (kilos, valid_at) => ({
    new_facts: [fact('measurement', `Maya weighs ${kilos} kg.`, { valid_at })],
  });

  it.each([
    ['has no time', undefined, 'needs one'],
    ['has a time that is no time', 'recently', 'needs one'],
  ])('is rejected if it %s', async (_fault, valid_at, reason) => {
    const { turn } = await checkedSubject();
    expect(reasonsOf(await turn('I weigh 61 kg.', weight(61, valid_at)))).toContain(reason);
  });

  it('is one though the reply gives it no time, if the words do', async () => {
    const { turn, current } = await checkedSubject();
    await turn('I weighed 61 kg this morning.', { new_facts: [fact('weight', 'Maya weighed 61 kg.')] });
    expect(await current()).toMatchObject([{ kind: 'event', precision: 'day' }]);
  });

  it('does not swallow the attribute that it changed', async () => {
    const { turn, current } = await checkedSubject();
    await turn('I moved to Ghent two weeks ago.', {
      new_facts: [
        fact('event', 'Maya moved to Ghent on 2025-02-24.', { valid_at: '2025-02-24' }),
        fact('lives_in', 'Maya lives in Ghent.', { value: 'Ghent', valid_at: '2025-02-24' }),
      ],
    });
    expect((await current()).map(({ predicate }) => predicate).sort()).toEqual(['event', 'lives_in']);
  });

  it.each([
    ['2025-03-14', ['Maya has a recital next Friday (14 March 2025).']],
    ['2025-03-21', ['Maya has a recital next Friday (21 March 2025).']],
    ['2025-03-28', []],
  ])('said on Monday 10 March for "next Friday", and dated %s, gives %j', async (valid_at, expected) => {
    const { turn, memory } = await checkedSubject();
    const reply = { new_facts: [fact('event', 'Maya has a recital next Friday.', { valid_at })] };
    await turn('I have a recital next Friday.', reply);
    expect(await claims(memory)).toEqual(expected);
  });

  it('stands beside earlier ones, and is never updated', async () => {
    const { turn, memory } = await checkedSubject();
    await turn('I weigh 61 kg.', weight(61, '2025-03-10'));
    await turn('I weigh 62 kg now.', weight(62, '2025-03-11'));
    const report = await turn('I weigh 63 kg now.', ({ user }) => ({
      updated_facts: [
        { target_id: shownId(user, '62 kg'), content: 'Maya weighs 63 kg.', evidence_episode_ids: ['e1'] },
      ],
    }));
    expect(reasonsOf(report)).toContain('only a property can be updated');
    expect((await claims(memory)).sort()).toEqual(['Maya weighs 61 kg.', 'Maya weighs 62 kg.']);
  });

  it.each([
    ['I ran a marathon on 2 February.', 'Maya ran a marathon.'],
    ['Ich bin am 2. Februar einen Marathon gelaufen.', 'Maya ist einen Marathon gelaufen.'],
  ])('takes the time that "%s" states', async (said, content) => {
    const { turn, current } = await checkedSubject();
    await turn(said, { new_facts: [fact('event', content, { valid_at: '2025-02-02T00:00:00Z' })] });
    expect(await current()).toMatchObject([
      { kind: 'event', validFrom: expect.stringContaining('2025-02-02') },
    ]);
  });
});

describe('an update', () => {
  async function moved(fields) {
    const subject = await checkedSubject();
    await subject.turn('I live in Porto.', {
      new_facts: [{ ...HOME, importance: 9, permanence: 'volatile', tags: ['home'] }],
    });
    const report = await subject.turn('I live in Ghent now.', {
      updated_facts: [{ target_id: 'f1', content: 'Ghent', evidence_episode_ids: ['e1'], ...fields }],
    });
    return { report, memories: await subject.current() };
  }

  it('inherits its identity whatever it repeats, and every field that it omits', async () => {
    const { memories } = await moved({
      subject: 'Jonas',
      predicate: 'owns',
      entity_id: 'n9',
      scope: 'other',
    });
    expect(memories).toMatchObject([
      {
        claim: 'Maya lives in Ghent.',
        entity: 'Maya',
        predicate: 'lives_in',
        scope: 'global',
        importance: 0.9,
        permanence: 'volatile',
        tags: ['home'],
      },
    ]);
  });

  it('may change the permanence', async () => {
    expect((await moved({ permanence: 'stable' })).memories).toMatchObject([
      { value: 'Ghent', permanence: 'stable' },
    ]);
  });

  it.each([
    [{ target_id: 'f2' }, 'not among the ids shown'],
    [{ evidence_episode_ids: [] }, 'must not be empty'],
  ])('with %j changes nothing', async (fields, reason) => {
    const { report, memories } = await moved(fields);
    expect(reasonsOf(report)).toContain(reason);
    expect(memories).toMatchObject([{ value: 'Porto' }]);
  });

  it.each([
    ['preference', 'I prefer', 'tea', 'coffee', ['coffee']],
    ['editor', 'I use', 'Vim', 'Emacs', ['Emacs']],
    ['food_allergy', 'I am allergic to', 'peanuts', 'shellfish', ['peanuts', 'shellfish']],
  ])(
    'of %s replaces its target unless "%s" adds a value',
    async (predicate, words, first, second, values) => {
      const { turn, current } = await checkedSubject();
      await turn(`${words} ${first}.`, { new_facts: [fact(predicate, first)] });
      await turn(`${words} ${second}.`, {
        updated_facts: [{ target_id: 'f1', content: second, evidence_episode_ids: ['e1'] }],
      });
      expect((await current()).map(({ value }) => value).sort()).toEqual(values);
    },
  );

  it('is held if its id is that of a neighbouring attribute', async () => {
    const { turn, memory } = await checkedSubject();
    await turn('I live in Porto. I am a nurse.', {
      new_facts: [HOME, fact('occupation', 'Maya is a nurse.')],
    });
    const report = await turn('I live in Ghent now.', ({ user }) => ({
      updated_facts: [
        { target_id: shownId(user, 'nurse'), content: 'Maya lives in Ghent.', evidence_episode_ids: ['e1'] },
      ],
    }));
    expect(reasonsOf(report)).toContain('another attribute');
    expect(await claims(memory)).toContain('Maya is a nurse.');
  });

  it("can't reach another subject's memory by its real id", async () => {
    const { turn, store } = await checkedSubject();
    const other = store.subject('other');
    await other.remember('I live in Porto.');
    const before = await other.list({ all: true });
    const { id } = before.items[0];
    const report = await turn('I live in Porto. No, in Ghent.', {
      updated_facts: [{ target_id: id, content: 'Ghent', evidence_episode_ids: ['e1'] }],
      confirmations: [id],
    });
    expect(report).toMatchObject({ applied: 0, rejected: 2 });
    expect((await other.list({ all: true })).items).toMatchObject([
      { id, evidence: before.items[0].evidence, supersededBy: null },
    ]);
  });
});

describe('under a registered predicate, values decide what is replaced', () => {
  it.each([
    ['Ich wohne jetzt in Gent.', 'Maya wohnt jetzt in Gent.', 'Gent', true],
    ['Portland is home.', 'Portland is home for Maya.', 'Portland', true],
    ["I don't live in Rome.", "Maya doesn't live in Rome.", 'Rome', false],
  ])('after "%s"', async (said, content, value, replaced) => {
    const { turn, memory } = await checkedSubject();
    await turn('I live in Porto.', { new_facts: [HOME] });
    await turn(said, { new_facts: [fact('lives_in', content, { value })] });
    expect((await claims(memory)).sort()).toEqual([content, ...(replaced ? [] : [HOME.content])].sort());
  });

  it('a fact that tells a tie is stored once, and ends the tie before it', async () => {
    const { turn, memory } = await checkedSubject();
    const ties = (...relations) => ({ relations });
    await turn('I work at Halden Freight.', ties(OLD));
    const reply = { new_facts: [fact('employer', 'Tidewell')] };
    await turn("These days I'm at Tidewell.", {
      ...reply,
      ...ties(tie('Tidewell', 'Maya is at Tidewell these days.')),
    });
    expect(await claims(memory)).toEqual(["Maya's employer: Tidewell."]);
  });

  const tie = (tail, content, ended = false) => ({ head: 'Maya', type: 'works_at', tail, content, ended });
  const OLD = tie('Halden Freight', 'Maya works at Halden Freight.');
  const LEFT = tie('Halden', 'Maya is done commuting to Halden.', true);
  const JOINED = tie('Brightwater', 'Maya had a first day at Brightwater.');
  it.each([
    ['ends', [LEFT], LEFT],
    ['gives way to another', [JOINED, LEFT], JOINED],
    ['is told again in other words', [tie('Halden Freight', 'Maya is commuting to Halden.')], OLD],
  ])('when a tie %s', async (_change, relations, expected) => {
    const { turn, memory } = await checkedSubject();
    await turn('I work at Halden Freight.', { relations: [OLD] });
    const said = relations
      .map(({ content }) => content.replace('Maya is', 'I am').replace('Maya', 'I'))
      .join(' ');
    await turn(said, { relations });
    expect(await claims(memory)).toEqual([expected.content]);
  });
});

describe('a rule', () => {
  const rule = { content: 'Always answer in metric units.', evidence_episode_ids: ['e1'] };

  it('needs evidence, is stored once, and is never updated', async () => {
    const { turn, current } = await checkedSubject();
    expect(await turn(rule.content, { new_rules: [{ content: rule.content }, rule] })).toMatchObject({
      rejected: 1,
      applied: 1,
    });
    const again = await turn(rule.content, {
      new_rules: [rule],
      updated_facts: [{ ...rule, target_id: 'f1' }],
    });
    expect(again).toMatchObject({ applied: 0, duplicates: 1, rejected: 1 });
    expect(await current()).toMatchObject([{ kind: 'rule' }]);
  });
});

describe('a confirmation', () => {
  it.each([
    ['carries evidence', 'I live in Porto.', { id: 'f1', evidence_episode_ids: ['e1'] }, 'with no evidence'],
    ['names an invented id', 'I live in Porto.', 'f2', 'not among the ids shown'],
    ['only shares a name', 'Porto won the cup.', 'f1', 'no person says it'],
    ['nobody says', 'Nice weather.', 'f1', 'no person says it'],
    [
      'only the assistant says',
      ['Hi.', { role: 'assistant', content: 'Maya lives in Porto.' }],
      'f1',
      'no person says it',
    ],
    [
      'another speaker says of themselves',
      ['Hi.', { name: 'Jonas', content: 'I live in Porto.' }],
      'f1',
      'no person says it',
    ],
  ])('does not count if it %s', async (_fault, said, confirmation, reason) => {
    const { turn, current } = await checkedSubject();
    await turn('I live in Porto.', { new_facts: [HOME] });
    expect(reasonsOf(await turn(said, { confirmations: [confirmation] }))).toContain(reason);
    expect((await current())[0].evidence).toHaveLength(1);
  });
});

describe('an edge', () => {
  const friends = {
    entities: [
      { name: 'Jonas', type: 'person', aliases: [] },
      { name: 'Zed', type: 'person', aliases: [] },
    ],
    relations: [{ head: 'Maya', type: 'friend_of', tail: 'Jonas', content: 'Jonas is a friend of Maya.' }],
  };

  async function edge(predicate, fields = {}) {
    const subject = await checkedSubject();
    await subject.turn('Jonas is a friend of mine.', friends);
    const report = await subject.turn('I am planning dinner with Jonas.', ({ user }) => ({
      new_facts: [
        fact(predicate, 'Maya is planning dinner with Jonas.', {
          entity_id: 'n1',
          object_entity_id: shownId(user, 'Jonas (person)'),
          ...fields,
        }),
      ],
    }));
    return { report, memories: await subject.current() };
  }

  it.each(['planned_dinner_with', 'wake_coordination', 'social_exchange_with'])(
    'may be %s',
    async (predicate) => {
      expect((await edge(predicate)).memories).toContainEqual(
        expect.objectContaining({ predicate, objectEntity: 'Jonas' }),
      );
    },
  );

  it.each([
    ['planned_dinner_with', { entity_id: null }, 'needs both'],
    ['planned_dinner_with', { object_entity_id: null }, 'needs both'],
    ['planned_dinner_with', { object_entity_id: 'n1' }, 'two different entities'],
    ['planned_dinner_with', { object_entity_id: 'n9' }, 'not among the ids shown'],
    ['dines_near', {}, 'only planned_dinner_with'],
    ['mentor_of', { object_entity_id: null, value: 'Jonas' }, 'structural'],
    ['Employed By', { object_entity_id: null }, 'structural'],
    ...['works_at', 'friend_of', 'sibling_of', 'married_to', 'member_of', 'reports_to', 'lives_with'].flatMap(
      (predicate) => [
        [predicate, {}, 'structural'],
        [predicate, { object_entity_id: null }, 'structural'],
      ],
    ),
  ])('is refused as %s with %j', async (predicate, fields, reason) => {
    const { report } = await edge(predicate, fields);
    expect(report).toMatchObject({ applied: 0, rejected: 1 });
    expect(reasonsOf(report)).toContain(reason);
  });

  it('may point to someone who is named for the first time', async () => {
    const { turn, current } = await checkedSubject();
    await turn('I am planning dinner with Ines.', ({ user }) => ({
      new_facts: [
        fact('planned_dinner_with', 'dinner', { entity_id: 'n1', object_entity_id: shownId(user, 'Ines') }),
      ],
    }));
    expect(await current()).toMatchObject([{ entity: 'Maya', objectEntity: 'Ines' }]);
  });

  it('that is structural enters as a relation, from a list of its own', async () => {
    const { turn, current } = await checkedSubject();
    const invented = { head: 'Maya', type: 'married_to', tail: 'Zed' };
    const relations = { ...friends, relations: [...friends.relations, invented] };
    expect(await turn('Jonas is a friend of mine.', relations)).toMatchObject({ rejected: 1 });
    expect(await current()).toMatchObject([
      { kind: 'relation', predicate: 'friend_of', objectEntity: 'Jonas' },
    ]);
  });

  it('is read by the local engine if the reply has no such list', async () => {
    const { turn, current } = await checkedSubject();
    await turn('I work at Tidewell.', NO_FACTS);
    await turn('I am married to Jonas.', { ...NO_FACTS, relations: [] });
    expect(await current()).toMatchObject([{ predicate: 'works_at' }]);
  });
});

describe('what is remembered on purpose is kept as it was meant', () => {
  it.each([
    ['adds a number', { new_facts: [fact('lives_in', 'Maya has lived in Porto for 12 years.')] }],
    ['finds nothing', NO_FACTS],
    ['fails', httpError(400)],
  ])('when the model %s', async (_fault, reply) => {
    const model = scriptedModel((call) => (isExtraction(call) ? reply : NO_ANSWERS));
    const { memory } = await testSubject({ model }, { speaker: 'Maya' });
    await memory.remember('I live in Porto.');
    expect((await memory.list()).items).toMatchObject([{ claim: HOME.content, predicate: 'lives_in' }]);
  });
});
