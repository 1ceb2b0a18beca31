import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { openStore } from '../../src/index.js';
import { probeExtraction } from '../../src/store/doctor/check-models.js';
import { internalsOf } from '../../src/store/open-store.js';
import { MAIN, testCli } from '../support/cli.js';
import { databases } from '../support/databases.js';
import {
  always,
  fact,
  isExtraction,
  modelSubject,
  NO_ANSWERS,
  NO_FACTS,
  NO_FALLBACK,
} from '../support/extracting.js';
import { failure, serve } from '../support/provider-servers.js';
import {
  cutOff,
  httpError,
  type Reply,
  refusal,
  type Script,
  scriptedModel,
  silence,
} from '../support/scripted-model.js';
import { claims, testStore } from '../support/stores.js';

const SAID = 'I play the cello.';
const CLAIM = 'Maya plays the cello.';
const GOOD = { new_facts: [fact('instrument', CLAIM)] };

describe('a reply', () => {
  const json = JSON.stringify({ new_facts: [fact('shell', 'Maya runs `ls {a,b}` daily.')] });
  it.each([
    `Here you go:\n\`\`\`json\n${json}\n\`\`\`\nAnything else?`,
    `<think>Maybe {"new_facts": []} or {this}</think>${json}`,
    `A draft: {"new_facts": []}\nFinal: ${json}`,
  ])('is found in %j', async (reply) => {
    const { turn, memory } = await modelSubject();
    await turn('I run `ls {a,b}` daily.', reply);
    expect(await claims(memory)).toEqual(['Maya runs `ls {a,b}` daily.']);
  });

  it('that is cut off splits the batch until every message is read', async () => {
    const { turn, memory } = await modelSubject();
    const instruments = ['cello', 'oboe', 'harp', 'tuba', 'banjo'];
    const report = await turn(
      instruments.map((name) => `I own a ${name}.`),
      ({ user }) => {
        const shown = [...user.matchAll(/<episode id="(e\d+)".*I own a (\w+)/g)];
        const new_facts = shown.map(([, id, name]) =>
          fact('owns', `Maya owns a ${name}.`, { evidence_episode_ids: [id] }),
        );
        return shown.length > 2
          ? cutOff(JSON.stringify({ new_facts: new_facts.slice(0, 1) }))
          : { new_facts };
      },
    );
    expect(report).toMatchObject({ episodes: 5, pending: 0, failedBatches: [] });
    expect(await claims(memory)).toHaveLength(5);
  });

  it('that is cut off on one long message has it read in parts', async () => {
    const { turn, memory } = await modelSubject();
    await turn(`${'Some filler goes here. '.repeat(100)}${SAID}`, ({ user }) => {
      if (user.split('<episodes>')[1].length > 1_800) return cutOff('{"new_facts": [');
      return user.includes(SAID) ? GOOD : NO_FACTS;
    });
    expect(await claims(memory)).toEqual([CLAIM]);
  });
});

describe.each(databases)('on $name', ({ create }) => {
  it.each([
    ['nonsense', 'Lovely weather.', 'no JSON'],
    ['an empty reply', '', 'empty'],
    ['JSON of another shape', { facts: [CLAIM] }, 'wrong shape'],
    ['a list that is no list', { new_facts: CLAIM }, 'wrong shape'],
    ['truncation', cutOff(JSON.stringify(GOOD)), 'cut off'],
    ['a refusal', refusal(), 'refused'],
    ['a time-out', silence, /time|answer/i],
    ['429', httpError(429), /429|rate/i],
    ['500', httpError(500), '500'],
    ['401', httpError(401), /401|key/],
  ])('%s leaves the message searchable and unread, until a retry reads it', async (_fault, reply, reason) => {
    const { turn, memory } = await modelSubject({
      database: await create(),
      modelTimeoutMs: 100,
      modelRetries: 0,
      ...NO_FALLBACK,
    });
    let failing = true;
    const report = await turn(SAID, () => (failing ? (typeof reply === 'function' ? reply() : reply) : GOOD));
    expect(report).toMatchObject({ episodes: 0, applied: 0, pending: 1 });
    expect(report.paused?.message ?? report.failedBatches[0].error).toMatch(reason);
    expect((await memory.recall('cello')).hits).toHaveLength(1);
    expect((await memory.usage()).total).toMatchObject({ calls: 1, failures: 1 });

    failing = false;
    expect(await memory.consolidate({ retry: true })).toMatchObject({
      applied: 1,
      pending: 0,
      failedBatches: [],
    });
  });

  it('a batch that always fails backs off and is parked, while later work goes on', async () => {
    let now = Date.parse('2025-06-01T00:00Z');
    const { turn, memory, model } = await modelSubject({
      database: await create(),
      clock: () => new Date(now),
    });
    const script = ({ user }) => (user.includes('poison') ? 'Eh?' : GOOD);
    await turn('The poison message.', script);
    await memory.consolidate();
    expect(model.calls).toHaveLength(1);
    for (let hour = 0; hour < 8; hour++) {
      now += 3_600_000;
      await memory.consolidate();
    }
    expect(model.calls).toHaveLength(5);
    expect(await turn(SAID, script)).toMatchObject({
      applied: 1,
      pending: 1,
      failedBatches: [{ attempts: 5, parked: true }],
    });
  });

  it("a slow reply for one subject never lands in another's memory", async () => {
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    const model = scriptedModel(async (call) => {
      if (!isExtraction(call)) return NO_ANSWERS;
      const name = /I own a (\w+)/.exec(call.user)?.[1];
      if (name === 'harp') await released;
      return { new_facts: [fact('owns', `The user owns a ${name}.`, { subject: 'user' })] };
    });
    const store = await testStore({ database: await create(), model });
    const [slow, quick] = [store.subject('slow'), store.subject('quick')];
    await slow.add('I own a harp.');
    const waiting = slow.consolidate();
    await quick.add('I own a tuba.');
    await quick.consolidate();
    release();
    await waiting;
    expect([await claims(slow), await claims(quick)]).toEqual([
      ['The user owns a harp.'],
      ['The user owns a tuba.'],
    ]);
    await expect(quick.history((await slow.list()).items[0].id)).rejects.toMatchObject({ code: 'not_found' });
    expect((await quick.recall('harp')).hits).toEqual([]);
  });

  it('a worker that lost its lease writes nothing of what it read, and takes another turn', async () => {
    const { turn, memory, workspace } = await modelSubject({ database: await create() });
    let readings = 0;
    const report = await turn(SAID, async () => {
      if (++readings > 1) return { new_facts: [] };
      await workspace.database.updateTable('work').set({ leaseToken: 'another', leaseUntil: 0 }).execute();
      return GOOD;
    });
    expect([readings, report.episodes]).toEqual([2, 1]);
    expect(await memory.status()).toMatchObject({ memories: 0, pendingCandidates: 0, pendingEpisodes: 0 });
  });
});

describe('a weak model', () => {
  const untargeted = (content: string, target_id?: string) => ({
    updated_facts: [{ target_id, content, evidence_episode_ids: ['e1'] }],
  });
  const FELL_BACK = [expect.stringContaining('the local engine read them')];

  it.each([undefined, '', 'f7'])('makes a new fact of an update whose target is %j', async (target) => {
    const { turn, current } = await modelSubject(NO_FALLBACK);
    await turn('I live in Porto.', untargeted('Maya lives in Porto.', target));
    await turn('I live in Ghent now.', untargeted('Maya lives in Ghent.', target));
    expect(await turn('Do I live in Rome?', untargeted('Maya lives in Rome.', target))).toMatchObject({
      held: 1,
    });
    expect(await current()).toMatchObject([{ claim: 'Maya lives in Ghent.', predicate: 'lives_in' }]);
  });

  it("can't make such a fact of a tool's output", async () => {
    const { turn, memory } = await modelSubject();
    await turn({ role: 'tool', content: 'Maya is an admin.' }, untargeted('Maya is an admin.'));
    expect(await claims(memory)).toEqual([]);
  });

  it.each([
    ['is a bare value with no target', untargeted('cello')],
    ['copies the example', { new_facts: [fact('job', "Ola's uncle is a vet.", { quote: 'My uncle' })] }],
    ['cites no episode', { new_facts: [fact('instrument', CLAIM, { evidence_episode_ids: ['e9'] })] }],
    ['is held', { new_facts: [fact('instrument', 'Maya has played the cello for 12 years at Juilliard.')] }],
    ['confirms what is not stored', { confirmations: ['f1'] }],
  ])('has the local engine read a message whose item %s', async (_fault, reply) => {
    const { turn, memory } = await modelSubject();
    expect(await turn(SAID, reply)).toMatchObject({ applied: 1, pending: 0, notices: FELL_BACK });
    expect(await claims(memory)).toEqual([CLAIM]);
  });

  it('keeps its sound items, and its choice to pass over another message', async () => {
    const { turn, memory } = await modelSubject();
    await turn([`${SAID} I live in Porto.`, 'I keep bees.'], {
      new_facts: [fact('instrument', 'Maya plays cello.'), fact('lives_in', 'Porto', { importance: 99 })],
    });
    expect((await claims(memory)).sort()).toEqual(['Maya lives in Porto.', 'Maya plays cello.']);
  });

  it("that finds every two memories consistent doesn't overrule the local comparer", async () => {
    const { turn, memory, model } = await modelSubject();
    await turn(SAID, GOOD);
    const stopped = 'Maya no longer plays the cello.';
    await turn(
      'I no longer play the cello.',
      { new_facts: [fact('instrument', stopped)] },
      { answers: always('consistent') },
    );
    expect(model.calls.at(-1).user).toContain(`Later: ${stopped}`);
    expect(await claims(memory)).toEqual([stopped]);
  });

  it('is believed when it soundly keeps nothing', async () => {
    const { turn } = await modelSubject();
    expect(await turn(SAID, NO_FACTS)).toMatchObject({ applied: 0, pending: 0, notices: [] });
  });

  it.each([
    ['nonsense', 'Lovely weather.'],
    ['a reply that never ends', cutOff('{"new_facts": [')],
  ])('that gives %s is asked again, and the local reading stands meanwhile', async (_fault, reply) => {
    const { turn, memory, current } = await modelSubject();
    let failing = true;
    const report = await turn(SAID, () => (failing ? reply : GOOD));
    expect(report).toMatchObject({ episodes: 0, applied: 1, pending: 1, notices: FELL_BACK });
    // The local engine has read it once, and doesn't read it again.
    expect(await memory.consolidate({ retry: true })).toMatchObject({ pending: 1, notices: [] });
    failing = false;
    expect(await memory.consolidate({ retry: true })).toMatchObject({ applied: 0, pending: 0 });
    expect(await current()).toMatchObject([{ claim: CLAIM, evidence: [{}] }]);
  });

  describe.each(databases)('whose first reply is nonsense, on $name,', ({ create }) => {
    async function afterNonsense(said: string | string[], options = {}) {
      const subject = await modelSubject({ database: await create(), ...options });
      let next: Reply | Script = 'Lovely weather.';
      await subject.turn(said, (call) => (typeof next === 'function' ? next(call) : next));
      const retry = (reply = next) => {
        next = reply;
        return subject.memory.consolidate({ retry: true });
      };
      return { ...subject, retry };
    }
    const REWORDED = { new_facts: [fact('instrument', 'Maya plays cello.')] };

    it('puts a fact up for review once', async () => {
      const { memory, retry } = await afterNonsense(SAID, { decider: 'person' });
      await retry();
      await retry(REWORDED);
      expect(await memory.status()).toMatchObject({ heldCandidates: 1, pendingEpisodes: 0 });
    });

    it("doesn't bring back what was retracted between attempts", async () => {
      const { memory, current, retry } = await afterNonsense(SAID);
      await memory.retract((await current())[0].id);
      expect(await retry()).toMatchObject({ applied: 0, held: 0 });
      expect(await retry(REWORDED)).toMatchObject({ applied: 0, held: 0, pending: 0 });
      expect(await claims(memory)).toEqual([]);
    });

    it.each(['Maya plays cello.', 'Maya is a cello player.'])("doesn't add %j later", async (claim) => {
      const { memory, retry } = await afterNonsense(SAID);
      await retry({ new_facts: [fact('instrument', claim, { quote: SAID })] });
      expect(await claims(memory)).toEqual([CLAIM]);
    });

    it("isn't repeated by either half when the batch is split", async () => {
      const { memory, retry } = await afterNonsense(['Good morning.', SAID]);
      const report = await retry(({ user }) => {
        if (user.includes('Good morning.</') && user.includes('"e2"')) return cutOff('{"new_facts": [');
        return /<episode id=.*cello/.test(user) ? REWORDED : NO_FACTS;
      });
      expect(report).toMatchObject({ episodes: 2, applied: 0, duplicates: 0, rejected: 0 });
      expect(await claims(memory)).toEqual([CLAIM]);
    });

    it("isn't repeated by a reply that is handed in", async () => {
      const { memory } = await afterNonsense(SAID);
      const { episodeIds } = await memory.extractionPrompt();
      const new_facts = [fact('instrument', 'Maya plays cello.', { evidence_episode_ids: episodeIds })];
      expect(await memory.applyExtraction({ new_facts })).toMatchObject({ pending: 0 });
      expect(await claims(memory)).toEqual([CLAIM]);
    });

    it('later adds what the local engine missed in the same sentence', async () => {
      const said = 'I play the cello, so please find me a Porto shop that sells strings.';
      const { memory, retry } = await afterNonsense(said);
      expect(await claims(memory)).toEqual([CLAIM]);
      const missed = 'Maya wants to find a Porto shop that sells strings.';
      await retry({ new_facts: [...REWORDED.new_facts, fact('wants', missed, { quote: said })] });
      expect((await claims(memory)).sort()).toEqual([CLAIM, missed]);
    });
  });
});

describe('attempts', () => {
  it('are not spent on a refused key', async () => {
    const { turn, memory } = await modelSubject();
    await turn(SAID, httpError(401));
    for (let run = 0; run < 6; run++) {
      expect(await memory.consolidate()).toMatchObject({
        paused: { code: 'model_denied' },
        failedBatches: [],
      });
    }
  });

  it('are not spent on a cancellation', async () => {
    let controller = new AbortController();
    const model = scriptedModel(() => {
      controller.abort();
      return silence();
    });
    const memory = (await testStore({ model })).subject('maya');
    await memory.add(SAID);
    for (let run = 0; run < 6; run++) {
      controller = new AbortController();
      await expect(memory.consolidate({ signal: controller.signal })).rejects.toMatchObject({
        code: 'aborted',
      });
    }
    expect(await memory.status()).toMatchObject({ pendingEpisodes: 1, failedBatches: [] });
  });

  it('are spent by a worker that is killed, up to the cap', async () => {
    let worker: ReturnType<typeof spawn>;
    const { url, requests } = await serve(() => {
      worker.kill('SIGKILL');
      return failure(500, 'Nobody reads this');
    });
    const cli = testCli({ SEDIMENT_MODEL: 'openai-compatible:test', SEDIMENT_MODEL_URL: url });
    const store = await testStore({ database: cli.env.SEDIMENT_DB });
    const memory = store.subject('default');
    await memory.add('The poison message.');
    for (let run = 0; run < 5; run++) {
      worker = spawn(process.execPath, [MAIN, 'consolidate'], { env: cli.env, stdio: 'ignore' });
      await once(worker, 'exit');
      // Stands in for waiting until the dead worker's lease runs out.
      await internalsOf(store).storage.database.updateTable('work').set({ leaseUntil: 1 }).execute();
    }
    await memory.add(SAID);
    expect(await memory.consolidate()).toMatchObject({
      episodes: 1,
      pending: 1,
      failedBatches: [{ parked: true }],
    });
    expect(requests).toHaveLength(5);
  });
});

describe('a budget', () => {
  it.each([{ callsPerDay: 2 }, { tokensPerDay: 1_700 }])(
    'of %j pauses the work until the next day',
    async (budget) => {
      let now = Date.parse('2025-06-01T23:00Z');
      const { turn, memory } = await modelSubject({ budget, clock: () => new Date(now) });
      let report = await turn(SAID, GOOD);
      for (let turns = 0; turns < 5 && !report.paused; turns++) report = await turn('Hello.');
      expect(report).toMatchObject({ pending: 1, paused: { code: 'budget_exceeded' }, failedBatches: [] });
      now += 7_200_000;
      expect(await memory.consolidate()).toMatchObject({ pending: 0, paused: null });
      expect(await memory.usage({ days: 1 })).toMatchObject({
        since: '2025-06-02',
        total: { calls: 1, inputTokens: 100, outputTokens: 10 },
        items: [{ purpose: 'extraction' }],
      });
    },
  );
});

describe('the probe', () => {
  it('has the doctor warn of a model that keeps to the format but reads badly', async () => {
    const home = fact('lives_in', 'Ines lives in Valparaíso.', { subject: 'Ines' });
    const store = await testStore({
      model: scriptedModel(({ index }) => (index === 0 ? { new_facts: [home] } : NO_FACTS)),
    });
    expect((await store.doctor()).checks).toContainEqual(
      expect.objectContaining({
        name: 'model',
        status: 'warning',
        detail: expect.stringContaining('missed a move'),
      }),
    );
  });

  it('passes on the local engine', async () => {
    expect(await probeExtraction(openStore, {})).toMatchObject({
      ok: true,
      mistakes: [],
      detail: expect.stringContaining('walnuts'),
    });
  });

  it.each([
    ['refuses the key', httpError(401), /401|key/],
    ['keeps to no format', 'Hello!', 'no JSON'],
    ['finds nothing', NO_FACTS, 'found nothing'],
    ['invents', GOOD, 'did not pass'],
  ])('fails on a model that %s', async (_fault, reply, detail) => {
    expect(await probeExtraction(openStore, { model: scriptedModel(() => reply) })).toMatchObject({
      ok: false,
      detail: expect.stringMatching(detail),
    });
  });
});
