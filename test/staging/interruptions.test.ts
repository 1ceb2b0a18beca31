import { describe, expect, it } from 'vitest';
import { claimSubject } from '../../src/ledger/work/lease.js';
import { databases } from '../support/databases.js';
import { fact, isExtraction, NO_ANSWERS, NO_FACTS } from '../support/extracting.js';
import { rawContents } from '../support/raw-contents.js';
import { httpError, scriptedModel } from '../support/scripted-model.js';
import { claims, testSubject } from '../support/stores.js';

const KILLED = new Error('Killed.');
const MAYA = { speaker: 'Maya' };
const IN_GHENT = { new_facts: [fact('lives_in', 'Maya now lives in Ghent.', { value: 'Ghent' })] };

const reading = (facts) =>
  scriptedModel(async (call) => (isExtraction(call) ? await facts(call) : NO_ANSWERS));

/** Lets so many transactions through, as a process that is killed after them would. */
function killAfter({ storage }, transactions) {
  const { write } = storage;
  let left = transactions;
  storage.write = (...input) => (left-- > 0 ? write(...input) : Promise.reject(KILLED));
}

describe.each(databases)('an explicit write on $name', ({ create }) => {
  const calls = {
    remember: (memory) => memory.remember('I live in Ghent.', { permanence: 'permanent' }),
    correct: (memory, id) => memory.correct(id, 'I live in Ghent.'),
  };

  it.each([
    ['remember', 'the local engine'],
    ['correct', 'the local engine'],
    ['remember', 'a model'],
    ['correct', 'a model'],
  ])('is absent, or finished by the next consolidation, wherever %s dies with %s', async (call, engine) => {
    for (let transactions = 0, finished = false; !finished; transactions++) {
      const database = await create();
      const { memory } = await testSubject({ database }, MAYA);
      const { results } = await memory.remember('I live in Porto.', { permanence: 'permanent' });
      const model = engine === 'a model' ? reading(() => IN_GHENT) : undefined;
      const dying = await testSubject({ database, model }, MAYA);
      killAfter(dying.workspace, transactions);
      finished = await calls[call](dying.memory, results[0].affected[0].memoryId).then(
        () => true,
        () => false,
      );

      await memory.consolidate();
      const isStored = (await memory.status()).episodes === 2;
      expect(isStored).toBe(transactions > 0);
      expect((await memory.list()).items).toMatchObject([
        { claim: expect.stringContaining(isStored ? 'Ghent' : 'Porto'), permanence: 'permanent' },
      ]);
      expect((await memory.candidates()).items).toEqual([]);
    }
  });
});

describe('an explicit write that a model reads', () => {
  it('is searchable first, and is left alone by workers meanwhile', async () => {
    const seen = {};
    const model = reading(async () => {
      seen.hits = (await memory.recall('Ghent')).hits.length;
      seen.claim = await claimSubject(workspace);
      return IN_GHENT;
    });
    const { memory, workspace } = await testSubject({ model }, MAYA);
    await memory.remember('I live in Ghent.');
    expect(seen).toEqual({ hits: 1, claim: undefined });
    expect(await claims(memory)).toEqual(['Maya now lives in Ghent.']);
    expect(await claimSubject(workspace)).toMatchObject({ subject: 'tester' });
  });

  it('makes one memory when a consolidation gets there first', async () => {
    const model = reading(() => memory.consolidate().then(() => IN_GHENT));
    const { memory } = await testSubject({ model }, MAYA);
    expect((await memory.remember('I live in Ghent.')).results).toMatchObject([{ action: 'applied' }]);
    expect(await claims(memory, { all: true })).toEqual(['Maya lives in Ghent.']);
  });

  it.each([[NO_FACTS], [httpError(401)]])('is kept when the model is no help', async (reply) => {
    const { memory, workspace } = await testSubject({ model: reading(() => reply) }, MAYA);
    await memory.remember('I live in Ghent.');
    expect(await claims(memory)).toEqual(['Maya lives in Ghent.']);
    expect(await claimSubject(workspace)).toMatchObject({ subject: workspace.subject });
  });

  it('is covered, and not invalid, when it repeats a memory of another scope', async () => {
    const replies = [IN_GHENT, { confirmations: ['f1'] }];
    const { store, memory } = await testSubject({ model: reading(() => replies.shift()) }, MAYA);
    await memory.remember('I live in Ghent.');
    const { results } = await store
      .subject('tester', { ...MAYA, scope: 'work' })
      .remember('I live in Ghent.');
    expect(results).toMatchObject([{ action: 'already_covered' }]);
    expect((await memory.list()).items[0].evidence).toHaveLength(1);
  });

  it('leaves no earlier reading behind when its memory is erased', async () => {
    const database = await databases[0].create();
    const { store, memory } = await testSubject({ database, model: reading(() => IN_GHENT) }, MAYA);
    const { results } = await memory.remember('I live in Ghent. The wiki is private.');
    expect(await rawContents(store, database)).toContain('ghent');
    await memory.erase({ memoryId: results[0].affected[0].memoryId });
    expect(await rawContents(store, database)).not.toContain('ghent');
  });
});

it('remembers a long text that has no sentence', async () => {
  const { memory } = await testSubject();
  expect((await memory.remember('🎉'.repeat(1_500))).results).toMatchObject([{ action: 'applied' }]);
});

it('gives the words of an explicit write their vectors at once', async () => {
  const { memory } = await testSubject({ embedder: undefined });
  const { results } = await memory.remember('Deploys happen on Tuesdays.');
  await memory.correct(results[0].affected[0].memoryId, 'Deploys happen on Mondays.');
  expect((await memory.recall('When do we ship?')).notices).toEqual([]);
});

it('costs a batch no attempt when its text is erased while it is being read', async () => {
  const erasable = ['a', 'b', 'c', 'd', 'e', 'f'];
  const model = reading(async () => {
    const conversation = erasable.pop();
    if (conversation) await memory.erase({ conversation });
    return IN_GHENT;
  });
  const { memory } = await testSubject({ model }, MAYA);
  await memory.add('I live in Ghent.');
  for (const conversation of erasable) await memory.add('The wiki is private.', { conversation });
  expect(await memory.consolidate()).toMatchObject({ applied: 1, failedBatches: [] });
});
