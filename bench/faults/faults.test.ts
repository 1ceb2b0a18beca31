import { sql } from 'kysely';
import { describe, expect, onTestFinished, test } from 'vitest';
import { databases } from '../../test/support/databases.js';
import { postgresPrograms, startPostgres } from '../../test/support/postgres-server.js';
import { scriptedModel } from '../../test/support/scripted-model.js';
import { claims, say, testStore, testSubject } from '../../test/support/stores.js';
import { audit } from './audit.js';
import { crowd, freezes, kills, killsWhileMigrating, restarts } from './scenarios.js';

const SOUND = { violations: [] };

describe.each(databases)('nothing is lost on $name', { timeout: 300_000 }, ({ create }) => {
  test('when writers are killed', async () => {
    expect(await kills(await create(), 3)).toMatchObject(SOUND);
  });

  test('when a migration is killed', async () => {
    expect(await killsWhileMigrating(create, 1)).toMatchObject(SOUND);
  });

  test('when eight processes start and write together', async () => {
    expect(await crowd(await create(), 4)).toMatchObject(SOUND);
  });

  test('when a writer is frozen', async () => {
    expect(await freezes(await create(), 1)).toMatchObject(SOUND);
  });

  test('when a worker wakes with a reply after another has read its batch', async () => {
    const database = await create();
    const other = await testSubject({ database });
    const model = scriptedModel(async ({ index }) => {
      if (index === 0) {
        await other.workspace.database.updateTable('work').set({ leaseUntil: 0 }).execute();
        await other.memory.consolidate();
      }
      return { new_facts: [], updated_facts: [], new_rules: [], confirmations: [] };
    });
    const sleeper = await testSubject({ database, model });
    expect((await say(sleeper.memory, 'I live in Porto.')).report).toMatchObject({ episodes: 0, pending: 0 });
    expect(await claims(other.memory)).toEqual([expect.stringContaining('Porto')]);
    expect(await other.memory.status()).toMatchObject({ pendingEpisodes: 0, failedBatches: [] });
  });
});

test.skipIf(!postgresPrograms)(
  'nothing is lost when PostgreSQL crashes under load',
  { timeout: 300_000 },
  async () => {
    const server = await startPostgres(postgresPrograms as string, { fsync: 'off' });
    onTestFinished(server.remove);
    expect(await restarts(server, 1)).toMatchObject(SOUND);
  },
);

test('a full SQLite file refuses a write whole, is still read, and takes the write once there is room', async () => {
  const { store, memory, workspace } = await testSubject({ database: await databases[0].create() });
  const limitPages = (pages: number) =>
    sql.raw(`pragma max_page_count = ${pages}`).execute(workspace.database);
  const messages = Array.from({ length: 50 }, (_, index) => ({
    role: 'user',
    content: `${index} ${'word '.repeat(500)}`,
  }));
  await say(memory, 'I live in Porto.');
  await limitPages(1);
  await expect(memory.add(messages)).rejects.toMatchObject({ code: 'storage_full' });
  expect((await memory.recall('Porto')).hits).toHaveLength(1);
  await limitPages(1e6);
  await memory.add(messages);
  expect(await memory.status()).toMatchObject({ episodes: 51 });
  expect(await store.doctor()).toMatchObject({ ok: true });
});

test('the audit sees a lost message, half an add and an erasure that left something', async () => {
  const database = await databases[0].create();
  const memory = (await testStore({ database })).subject('ana');
  for (const conversation of ['half', 'erased']) await memory.add('I live in Porto.', { conversation });
  const ending = { ms: 1 };
  const violations = await audit(database, [
    { action: 'add', subject: 'ana', conversation: 'lost', messages: 1, ending },
    { action: 'add', subject: 'ana', conversation: 'half', messages: 2 },
    { action: 'add', subject: 'ana', conversation: 'erased', messages: 1, ending },
    { action: 'erase', subject: 'ana', conversation: 'erased', ending },
  ]);
  expect(violations).toEqual(['lost', 'half', 'erased'].map((name) => expect.stringContaining(name)));
});
