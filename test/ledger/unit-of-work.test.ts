import { describe, expect, it } from 'vitest';
import { consolidate } from '../../src/consolidate/consolidate.js';
import { decideCandidate } from '../../src/consolidate/decide.js';
import { move } from '../../src/consolidate/move.js';
import { SedimentError } from '../../src/index.js';
import { databases } from '../support/databases.js';
import { stage } from '../support/staging.js';
import { statementsOf } from '../support/statements.js';
import { claims, say, testSubject } from '../support/stores.js';

const STATEMENTS_A_CANDIDATE = 15;

/** Stands in for an embedder: texts that share letters are near. */
const embedder = {
  id: 'letters',
  embed: async (texts) =>
    texts.map((text) => ({
      vector: Float32Array.from('abcdefghijklmnopqrstuvwxyz', (letter) => text.split(letter).length - 1),
    })),
};

const KNOWN = [
  'I live in Bergen.',
  'I work at Norvale.',
  "I'm allergic to sesame.",
  'My sister Astrid lives in Oslo.',
];

/** New facts, changes, repeats, and a change to what the same batch brought. */
const TEN = [
  'I live in Lyon.',
  'I work at Hooli.',
  "I'm allergic to sesame.",
  'I visited the Louvre yesterday.',
  'My brother Nils lives in Malmö.',
  'I live in Graz.',
  'I love hiking.',
  'I work at Hooli.',
  'I speak Portuguese.',
  'I live in Lyon.',
];

const dated = (texts, month) =>
  texts.map((content, index) => ({ role: 'user', content, at: `2024-${month}-${10 + index}` }));

const living = (city) => [
  `The user lives in ${city}.`,
  { draft: { entity: 'user', predicate: 'lives_in', value: city } },
];

describe.each(databases)('a batch of candidates on $name', ({ create }) => {
  async function knowing(options) {
    const subject = await testSubject({ database: await create(), ...options });
    await subject.memory.add(dated(KNOWN, '01'), { conversation: 'chat' });
    await subject.memory.consolidate();
    return subject;
  }

  it(`takes at most ${STATEMENTS_A_CANDIDATE} statements each in a batch of ten, from the lease to the surface`, async () => {
    const { memory } = await knowing({ embedder });
    await memory.add(dated(TEN, '06'), { conversation: 'chat' });
    let report = {};
    const statements = await statementsOf(async () => {
      report = await memory.consolidate();
    });
    expect(report).toMatchObject({ applied: 7, duplicates: 3, held: 0, rejected: 0 });
    expect(statements.length).toBeLessThanOrEqual(10 * STATEMENTS_A_CANDIDATE);
  });

  it('leaves the memories and the feed that deciding them one at a time does', async () => {
    const [together, singly] = [await knowing({ embedder }), await knowing({ embedder })];
    await together.memory.add(dated(TEN, '06'), { conversation: 'chat' });
    await together.memory.consolidate();
    for (const { content, at } of dated(TEN, '06'))
      await say(singly.memory, content, { at, conversation: 'chat' });

    async function stateOf({ store, memory }) {
      expect((await store.doctor()).ok).toBe(true);
      const { items } = await memory.list({ all: true });
      const claimOf = (id) => items.find((item) => item.id === id)?.claim;
      return {
        memories: items.map(({ claim, current, validFrom, validTo, supersededBy, evidence }) => [
          claim,
          current,
          validFrom,
          validTo,
          claimOf(supersededBy),
          evidence.map(({ quote }) => quote),
        ]),
        feed: (await memory.changes()).items.map(({ type, memoryId }) => [type, claimOf(memoryId)]),
        entities: (await memory.entities()).items.map(({ name, memories }) => [name, memories]),
      };
    }
    const state = await stateOf(together);
    expect(state.feed).toContainEqual(['restored', 'The user lives in Lyon.']);
    expect(state).toEqual(await stateOf(singly));
  });

  /** Runs `interfere` once, between the dry run and the transaction of the next consolidation. */
  function beforeWriting({ storage, engine }, interfere) {
    const [{ write }, { compare }] = [storage, engine];
    engine.compare = (...input) => {
      engine.compare = compare;
      storage.write = async (...transaction) => {
        storage.write = write;
        await interfere();
        return write(...transaction);
      };
      return compare(...input);
    };
  }

  it.each([
    ['erased', (memory, { evidence }) => memory.erase({ episodeId: evidence[0].episodeId })],
    ['discarded', (memory, { id }) => memory.decide(id, { action: 'discarded', reason: 'Not so.' })],
  ])('builds nothing on a candidate that is %s after the dry run', async (_, interfere) => {
    const { store, memory, workspace } = await testSubject({ database: await create() });
    const first = await stage(workspace, ...living('Lyon'));
    await stage(workspace, ...living('Graz'));
    await stage(workspace, ...living('Lyon'));
    beforeWriting(workspace, () => interfere(memory, first));
    expect(await consolidate(workspace)).toMatchObject({ applied: 2, duplicates: 0 });
    expect(await claims(memory)).toEqual(['The user lives in Lyon.']);
    expect((await store.doctor()).ok).toBe(true);
  });

  it('keeps the candidates before one whose model fails', async () => {
    const { memory, workspace } = await testSubject({ database: await create() });
    await stage(workspace, ...living('Lyon'));
    await stage(workspace, ...living('Graz'));
    workspace.engine.compare = () => Promise.reject(new SedimentError('model_unavailable', 'It is down.'));
    expect(await consolidate(workspace)).toMatchObject({ applied: 1, paused: { code: 'model_unavailable' } });
    expect(await memory.status()).toMatchObject({ memories: 1, pendingCandidates: 1 });
  });

  it('calls no model under the lock, although other writers overtake every plan', async () => {
    const database = await create();
    let [isLocked, calls] = [false, 0];
    const watched =
      (call) =>
      (...input) => {
        calls += 1;
        expect(isLocked).toBe(false);
        return call(...input);
      };
    const other = await testSubject({ database });
    const { memory, workspace } = await testSubject({
      database,
      embedder: { ...embedder, embed: watched(embedder.embed) },
    });
    const { engine, storage } = workspace;
    for (const roles of new Set([engine, engine.local])) roles.compare = watched(roles.compare);
    const candidate = await stage(workspace, ...living('Lyon'));
    const [{ write }, cities] = [storage, ['Graz', 'Porto', 'Turin', 'Ghent']];
    storage.write = async (subject, work) => {
      await other.memory.remember(`I live in ${cities.shift()}.`, { at: `202${4 - cities.length}-01-01` });
      return write(subject, (transaction) => {
        isLocked = true;
        return work(transaction).finally(() => (isLocked = false));
      });
    };
    const { affected } = await decideCandidate(workspace, candidate);
    expect(await claims(memory)).toEqual(['The user lives in Lyon.']);
    await move(workspace, affected[0].memoryId, 'travel');
    expect(calls).toBeGreaterThan(2);
  });
});
