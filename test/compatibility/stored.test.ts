import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { sql } from 'kysely';
import { describe, expect, it } from 'vitest';
import { internalsOf } from '../../src/store/open-store.js';
import { databases, scratchFolder } from '../support/databases.js';
import { say, testStore } from '../support/stores.js';

// Each folder holds a store and its export as a release wrote them, and what that release read from them.
describe.each(['format-1', 'format-2'])('what was stored in %s', (format) => {
  const fixture = (name) => fileURLToPath(new URL(`${format}/${name}`, import.meta.url));
  const expected = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'));
  const clock = () => new Date(expected.readAt);

  async function expectWhole(store) {
    const memory = store.subject('noor', { scope: '*' });
    expect((await memory.list({ all: true })).items).toMatchObject(expected.memories);
    expect((await memory.history(expected.corrected.id)).items).toMatchObject(expected.corrected.history);
    expect((await memory.candidates()).items).toMatchObject(expected.candidates);
    expect((await memory.entities()).items).toMatchObject(expected.entities);
    expect((await memory.predicates()).items).toEqual(
      expect.arrayContaining([expect.objectContaining(expected.predicate)]),
    );
    expect((await memory.documents()).items).toMatchObject(expected.documents ?? []);
    expect(await memory.status()).toMatchObject(expected.status);
    expect((await memory.recall('greyhound')).hits[0].text).toContain('Biscuit');
    expect((await store.doctor({ models: false })).ok).toBe(true);

    expect((await memory.add([expected.erased.message], expected.erased.options)).added).toBe(0);
    await say(memory, 'I moved to Oban yesterday.', { name: 'Noor' });
    expect((await memory.show(expected.home)).current).toBe(false);
  }

  function openStored() {
    const database = join(scratchFolder(), 'memory.db');
    writeFileSync(database, gunzipSync(readFileSync(fixture('memory.db.gz'))));
    return testStore({ database, clock });
  }

  it('opens whole', async () => expectWhole(await openStored()));

  // Format 1 had no feed.
  it.runIf(expected.changes)('keeps its change feed, cursors included', async () => {
    const memory = (await openStored()).subject('noor', { scope: '*' });
    expect((await memory.changes()).items).toMatchObject(expected.changes);
  });

  // This fails when a released migration, or a helper that it calls, has been edited.
  it('has the tables and indexes of a new store', async () => {
    const schemaOf = async (store) =>
      (
        await sql`select name, sql from sqlite_schema order by name`.execute(
          internalsOf(store).storage.database,
        )
      ).rows;
    expect(await schemaOf(await openStored())).toEqual(await schemaOf(await testStore()));
  });

  it.each(databases)('is restored whole from its export on $name', async ({ create }) => {
    const store = await testStore({ database: await create(), clock });
    await store.subject('noor', { scope: '*' }).import(fixture('export.jsonl'));
    await expectWhole(store);
  });
});
