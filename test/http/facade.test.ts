import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { methodList } from '../../src/store/subject-memory.js';
import { databases, scratchFolder } from '../support/databases.js';
import { scriptedModel } from '../support/scripted-model.js';
import { testServer } from '../support/servers.js';
import { claims, say, testStore } from '../support/stores.js';

const doors = {
  library: (options) => testStore(options),
  client: async (options) => (await testServer({}, options)).client,
};
const variants = databases.flatMap((database) => Object.keys(doors).map((door) => ({ ...database, door })));
const NOTHING = { new_facts: [], updated_facts: [], new_rules: [], confirmations: [] };

const idOf = ({ results }) => results[0].affected[0].memoryId;
const failsWith = (call, code) => expect(call).rejects.toMatchObject({ name: 'SedimentError', code });

/** Checks each result against the schema that the OpenAPI document is made from. */
function checked(memory) {
  const methods = methodList.map(([name, { result }]) => [
    name,
    async (...args) => {
      const value = await memory[name](...args);
      expect(result.parse(value), name).toEqual(value);
      return value;
    },
  ]);
  return Object.fromEntries(methods);
}

describe.each(variants)('the $door on $name', ({ door, create }) => {
  async function open(options = {}) {
    const store = await doors[door]({ database: await create(), ...options });
    return { store, memory: checked(store.subject('maya')) };
  }

  it('learns, recalls and answers, now and as of a date', async () => {
    const { memory } = await open();
    await say(memory, 'I work at Larkfield.', { at: new Date('2026-01-10'), metadata: { team: 1 } });
    await say(memory, 'I work at Tidewell now.', { at: '2026-04-10', metadata: { team: '1' } });
    const [current] = (await memory.list()).items;
    expect(current.claim).toContain('Tidewell');
    expect(await claims(memory, { asOf: new Date('2026-02-01') })).toEqual([
      expect.stringContaining('Larkfield'),
    ]);
    expect(await claims(memory, { all: true, where: { team: 1 } })).toEqual([
      expect.stringContaining('Larkfield'),
    ]);
    expect(await claims(memory, { kinds: ['rule', 'lesson'] })).toEqual([]);
    expect((await memory.recall('Where do I work?', { limit: 1 })).hits[0].text).toContain('Tidewell');
    expect((await memory.context()).text).toContain('Tidewell');
    expect((await memory.surface()).text).toContain('Tidewell');
    expect((await memory.ask('Where do I work?')).answer).toContain('Tidewell');
    expect((await memory.episodes(current.evidence[0].episodeId, { around: 2 })).items).toHaveLength(1);

    const first = await memory.history(current.id, { limit: 1 });
    const second = await memory.history(current.id, { limit: 1, cursor: first.nextCursor });
    expect(second).toMatchObject({ items: [{ supersededBy: current.id }], nextCursor: null });
    expect(await memory.separate(current.id)).toMatchObject({ current: true });
    expect(await claims(memory)).toHaveLength(2);
    await say(memory, 'I signed the lease yesterday.', { at: '2026-04-11' });
    expect((await memory.timeline({ after: '2026-03-01' })).items[0].date).toBe('2026-04-10');
  });

  it("keeps the time that an SDK's message carries under another name", async () => {
    const now = '2026-06-01T00:00:00.000Z';
    const said = '2024-03-05T10:00:00.000Z';
    const { memory } = await open({ clock: () => new Date(now) });
    for (const [fields, at] of [
      [{ createdAt: new Date(said) }, said],
      [{ created_at: Date.parse(said) / 1_000 }, said],
      [{ timestamp: Date.parse(said), at: null }, said],
      [{ timestamp: now, at: said }, said],
      [{ timestamp: 12.5, createdAt: 'just now' }, now],
    ]) {
      const { episodeIds } = await memory.add([{ role: 'user', content: 'Hello.', ...fields }]);
      expect((await memory.episodes(episodeIds[0])).items[0].at, JSON.stringify(fields)).toBe(at);
    }
  });

  it("takes SDKs' items as they are, and says what it left out", async () => {
    const { memory } = await open();
    const result = await memory.add([
      { id: '1', role: 'user', parts: [{ type: 'text', text: 'Hello.' }] },
      { type: 'function_call', call_id: 'c', name: 'greet', arguments: '{}' },
      { type: 'ai', data: { content: 'Hi.' } },
    ]);
    expect(result).toMatchObject({ added: 2, skipped: 1, notices: [expect.stringContaining('messages[1]')] });
  });

  it('changes and erases a memory', async () => {
    const { memory } = await open();
    const id = idOf(await memory.remember('Deploys happen on Tuesdays.', { kind: 'rule' }));
    const { changeId } = await memory.confirm(id);
    await memory.correct(id, 'Deploys happen on Mondays.', { reason: 'Moved.', expectedChangeId: changeId });
    await failsWith(memory.retract(id, { expectedChangeId: changeId }), 'change_conflict');
    expect((await memory.show(id, { changeId })).claim).toContain('Tuesdays');
    expect((await memory.feedback(id, 'helpful')).helpful).toBe(1);
    await memory.resolve(id);
    await memory.reopen(id);
    await memory.retract(id);
    await failsWith(memory.reopen(id), 'invalid_state_transition');
    expect((await memory.erase({ memoryId: id, dryRun: true })).memoryIds).toEqual([id]);
    const where = JSON.parse('{"__proto__":"x"}');
    expect(await memory.erase({ where, echoes: true })).toMatchObject({ episodes: 0, scrubPending: false });
    await memory.erase({ memoryId: id });
    await failsWith(memory.show(id), 'not_found');
  });

  it('binds scope, speaker and writer, and lets a person review', async () => {
    const { store, memory } = await open();
    const id = idOf(await memory.remember('Deploys happen on Tuesdays.'));
    const agent = checked(store.subject('maya', { writer: 'agent', scope: 'global' }));
    const { candidateId } = await agent.correct(id, 'Deploys happen on Mondays.');
    await failsWith(agent.decide(candidateId, { action: 'apply' }), 'forbidden');
    expect((await memory.candidates({ statuses: ['held'] })).items).toMatchObject([{ target: { id } }]);
    await memory.decide(candidateId, { action: 'apply' });
    expect((await memory.candidate(candidateId)).receipt.action).toBe('applied');

    await store.subject('maya', { scope: 'café', speaker: 'Zoë' }).remember('I prefer tabs.');
    const owner = checked(store.subject('maya', { scope: '*' }));
    expect(await claims(owner, { onlyScope: 'café' })).toEqual([expect.stringContaining('Zoë')]);
    await owner.move(id, 'café');
    expect(await claims(memory)).toEqual([]);
  });

  it('runs jobs, tools and upkeep', async () => {
    const { memory } = await open();
    expect(await memory.startJob()).toBeNull();
    const id = idOf(await memory.remember('My sister Ines lives in Oslo.'));
    const proposal = await memory.propose(id, { intent: 'resolve', reason: 'Done.' });
    const job = await memory.startJob({ limit: 5 });
    expect((await memory.job(job.id)).input.candidate_ids).toEqual([proposal.id]);
    expect((await memory.cancelJob(job.id)).status).toBe('cancelled');
    expect(await memory.callTool('MemoryStagingRead', { candidate_id: 'none' })).toMatchObject({
      status: 'error',
    });

    expect((await memory.entities({ search: 'Ine' })).items).toMatchObject([{ name: 'Ines' }]);
    await memory.merge('Inês / 妹', 'Ines');
    expect((await memory.entity('Inês / 妹')).name).toBe('Ines');
    expect((await memory.unmerge('Inês / 妹')).aliases).not.toContain('Inês / 妹');
    await memory.definePredicate({ name: 'Sails With', cardinality: 'one' });
    expect((await memory.predicates()).items.map(({ name }) => name)).toContain('sails_with');
    expect((await memory.upkeep()).insights).toBe(0);

    await memory.add('Nice weather.');
    const { episodeIds } = await memory.extractionPrompt();
    expect((await memory.applyExtraction(NOTHING, { episodeIds })).pending).toBe(0);
  });

  it('imports files and streams with progress, and restores its export', async () => {
    const { store, memory } = await open();
    const folder = scratchFolder();
    const line = (content) => `${JSON.stringify({ role: 'user', content })}\n`;
    writeFileSync(join(folder, 'chat.jsonl'), line('I live in Porto.'));
    const steps = [];
    const report = await memory.import(
      [
        join(folder, 'chat.jsonl'),
        { name: 'more.jsonl', data: Readable.from([line('I play chess.')]) },
        join(folder, 'missing'),
      ],
      { onProgress: ({ step }) => steps.push(step) },
    );
    expect(report).toMatchObject({ added: 2, failed: [{ code: 'not_found' }] });
    expect(steps).toContain('import');
    await failsWith(memory.import(new Uint8Array([0, 1, 2, 0, 255])), 'unknown_format');
    await memory.consolidate();

    expect(await memory.export(join(folder, 'all.jsonl'))).toMatchObject({ format: 'jsonl', episodes: 2 });
    await memory.export(join(folder, 'all.md'));
    expect(readFileSync(join(folder, 'all.md'), 'utf8')).toMatch(/^# .*Porto/s);
    const stream = new PassThrough();
    const [exported] = await Promise.all([text(stream), memory.export(stream)]);
    await store.subject('copy').import(new Blob([exported]));
    expect(await claims(store.subject('copy'))).toEqual(await claims(memory));
    await failsWith(store.subject('maya', { scope: 'one' }).export(join(folder, 'no')), 'forbidden');
  });

  it('takes any text as a subject, and refuses bad input alike', async () => {
    const { store, memory } = await open();
    const names = ['a b/c?d#e', 'a%2Fb', 'a/b', 'a\nb', 'a杭州'];
    for (const name of names) await store.subject(name).add(`Said by ${name}`);
    expect((await store.subjects({ prefix: 'a' })).items.map(({ id }) => id)).toEqual(names.toSorted());
    expect(() => store.subject('')).toThrow('must not be empty');
    await expect(memory.add([{ role: 'user', content: 'Hi', at: 'soon' }])).rejects.toThrow('messages[0].at');
    await failsWith(memory.erase({ where: { team: 1, user: undefined } }), 'invalid_input');
    await failsWith(memory.erase({}), 'invalid_input');
    await failsWith(memory.list({ limt: 5 }), 'invalid_input');
    await failsWith(memory.recall('x'.repeat(100_001)), 'limit_exceeded');
    await failsWith(memory.consolidate({ signal: AbortSignal.abort() }), 'aborted');
    await store.close();
    await failsWith(memory.status(), 'unavailable');
  });

  it('learns nothing from recalled text that is pasted back', async () => {
    const { memory } = await open();
    await say(memory, 'I live in Porto.');
    const { text: recalled } = await memory.context('Porto');
    for (let turn = 1; turn <= 20; turn++) {
      await memory.add(`${recalled}\n${turn < 20 ? 'Thanks!' : "I've taken up rowing."}`, {
        conversation: `c${turn}`,
      });
    }
    await memory.consolidate();
    expect((await memory.list()).items.map(({ claim, evidence }) => [claim, evidence.length])).toEqual([
      [expect.stringContaining('rowing'), 1],
      [expect.stringContaining('Porto'), 1],
    ]);
  });

  it('handles each message of a growing transcript once, and calls no model for a replay', async () => {
    const model = scriptedModel(() => NOTHING);
    const { memory } = await open({ model });
    const transcript = [];
    for (let turn = 0; turn < 50; turn++) {
      transcript.push({ role: turn % 2 ? 'assistant' : 'user', content: `This is turn number ${turn}.` });
      expect(await memory.add(transcript, { conversation: 'chat' })).toMatchObject({
        added: 1,
        skipped: turn,
      });
    }
    expect((await memory.consolidate()).episodes).toBe(50);
    const calls = model.calls.length;
    expect((await memory.usage({ days: 1 })).total.calls).toBe(calls);
    await memory.add(transcript, { conversation: 'chat' });
    await memory.consolidate();
    expect(model.calls).toHaveLength(calls);
  });

  it("keeps overlapping subjects apart while one's model reply is late", async () => {
    let answer = () => {};
    const late = new Promise((resolve) => {
      answer = () => resolve(NOTHING);
    });
    const model = scriptedModel(({ user }) => (user.includes('Porto') ? late : NOTHING));
    const { store, memory } = await open({ model });
    const other = store.subject('noor');
    const slow = say(memory, 'I live in Porto.');
    await expect.poll(() => model.calls.length, { timeout: 30_000 }).toBe(1);
    const theirs = await say(other, 'I live in Ghent.');
    answer();
    const mine = await slow;
    expect((await memory.recall('live')).hits).toMatchObject([{ text: 'I live in Porto.' }]);
    expect((await other.recall('live')).hits).toMatchObject([{ text: 'I live in Ghent.' }]);
    await failsWith(memory.episodes(theirs.episodeIds[0]), 'not_found');
    await failsWith(other.episodes(mine.episodeIds[0]), 'not_found');
  });
});
