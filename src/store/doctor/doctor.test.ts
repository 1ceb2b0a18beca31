import { closeSync, openSync, writeSync } from 'node:fs';
import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { testCli } from '../../../test/support/cli.js';
import { databases } from '../../../test/support/databases.js';
import { httpError, scriptedModel } from '../../../test/support/scripted-model.js';
import { say, testStore, testSubject } from '../../../test/support/stores.js';
import type { Store } from '../open-store.js';

const embedder = {
  id: 'lengths',
  embed: async (texts: string[]) =>
    texts.map(({ length }) => ({ vector: Float32Array.of(Math.cos(length), Math.sin(length)) })),
};

async function livedIn(database: string) {
  const opened = await testSubject({ database, embedder });
  await say(opened.memory, 'I live in Porto.', { at: '2025-01-05', metadata: { app: 'chat' } });
  await say(opened.memory, 'I moved to Ghent.', { at: '2026-01-05' });
  const { results } = await opened.memory.remember('Deploys happen on Tuesdays.');
  await opened.memory.correct(results[0].affected[0].memoryId, 'Deploys happen on Mondays.');
  await opened.memory.consolidate();
  return { ...opened, execute: (statement: string) => sql.raw(statement).execute(opened.workspace.database) };
}

async function complaints(store: Store) {
  const { checks } = await store.doctor({ models: false });
  return checks.flatMap(({ name, findings }) => findings.map(({ problem }) => `${name}: ${problem}`));
}

describe.each(databases)('doctor on $name', ({ create }) => {
  test.each([
    ['delete from resolutions', 'chains: change without a decision'],
    ['delete from changes where number = 2', 'chains: decision without its change'],
    ["update changes set state = 'retracted'", 'chains: change after a retraction'],
    [
      'update changes set candidate_id = (select min(id) from candidates)',
      'chains: candidate that was applied twice',
    ],
    ["update changes set statement = '{'", "chains: row that can't be decoded"],
    ["update episodes set text = 'We ' || text", 'evidence: episode that is misquoted'],
    ['delete from evidence', 'evidence: memory with no evidence'],
    ['delete from episodes', 'evidence: missing episode that a memory cites'],
  ])('sees the damage of: %s', async (statement, complaint) => {
    const { store, execute } = await livedIn(await create());
    await execute(statement);
    expect(await complaints(store)).toContain(complaint);
    expect((await store.doctor({ models: false })).ok).toBe(false);
  });

  test('sees each derived table go wrong, and rebuilds it', async () => {
    const { store, memory, execute } = await livedIn(await create());
    const read = async () => ({
      listed: (await memory.list()).items.map(({ claim }) => claim),
      found: (await memory.recall('Porto', { where: { app: 'chat' } })).hits.map(({ text }) => text),
    });
    const before = await read();
    expect(before.found).not.toEqual([]);
    for (const statement of [
      'update memories set current_until = 0',
      'delete from prominence',
      'update totals set lasting = lasting + 1',
      'delete from episode_metadata',
      'delete from search_shelves',
      'delete from search_blocks',
      'delete from search_items',
      'delete from search_vectors',
      'update search_blocks set postings = owners',
    ]) {
      expect(await complaints(store)).toEqual([]);
      await execute(statement);
      expect((await complaints(store))[0], statement).toMatch(/^indexes/);
      await store.rebuild();
      await memory.consolidate();
      expect(await read()).toEqual(before);
    }
  });

  test('sees work that is forgotten, or that nobody does', async () => {
    const { store, memory, execute } = await livedIn(await create());
    await memory.add('I keep bees.');
    expect(await complaints(store)).toEqual([]);
    await execute('update work set due_at = 1');
    expect(await complaints(store)).toEqual(['work: queue that has waited over an hour']);
    await execute('update work set due_at = null');
    expect(await complaints(store)).toEqual(['work: queue that no worker knows of']);
    await execute("update pending_episodes set batch_id = 'gone'");
    expect(await complaints(store)).toEqual(['work: missing batch with queued episodes']);
    await store.rebuild();
    expect(await memory.consolidate()).toMatchObject({ episodes: 1 });
  });
});

test('a failing model fails its check, and its batch is shown with the way to retry it', async () => {
  const { store, memory } = await testSubject({
    model: scriptedModel(() => httpError(400, 'No such model')),
  });
  await say(memory, 'I keep bees.');
  const { ok, checks } = await store.doctor();
  expect(ok).toBe(false);
  expect(checks.filter(({ status }) => status !== 'ok')).toMatchObject([
    { name: 'model', status: 'failed', detail: expect.stringContaining('No such model') },
    {
      name: 'work',
      status: 'warning',
      remedy: expect.stringContaining('consolidate --retry'),
      findings: [{ subject: 'tester', count: 1 }],
    },
  ]);
});

test('an embedder is run, not merely named', async () => {
  const store = await testStore({
    embedder: { id: 'broken', embed: () => Promise.reject(new Error('Out of order')) },
  });
  expect((await store.doctor()).checks).toContainEqual(
    expect.objectContaining({
      name: 'embedder',
      status: 'failed',
      detail: 'The embedder broken failed: Out of order',
    }),
  );
});

test('the command passes a store that a worker has drained, and fails one with a torn page', async () => {
  const { env, run, json } = testCli();
  for (const subject of ['ana', 'rui'])
    await json(['--subject', subject, 'add', 'I live in Porto.', '--no-consolidate']);
  const { stdout } = await run(['--json', 'worker', '--until-idle']);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .filter(({ applied }) => applied === 1),
  ).toHaveLength(2);
  expect(await json(['doctor'])).toMatchObject({ ok: true, subjects: 2 });

  const file = openSync(env.SEDIMENT_DB, 'r+');
  writeSync(file, Buffer.alloc(4096, 0xff), 0, 4096, 6 * 4096);
  closeSync(file);
  expect(await run(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Restore a backup'),
  });
});
