import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/databases.js';
import { testStore, testSubject } from '../../../test/support/stores.js';
import { scrub } from '../scrubs.js';
import { loadSqlite } from './load-sqlite.js';

test('scrubbing waits its turn behind another store of this process', async () => {
  const database = join(scratchFolder(), 'memory.db');
  const [{ workspace }, other] = [await testSubject({ database }), await testSubject({ database })];
  let scrubbed: Promise<unknown> | undefined;
  await other.workspace.storage.write('other', async () => {
    scrubbed = scrub(workspace.storage);
    await nextTurn();
  });
  expect(await scrubbed).toEqual({ pending: false, notices: [] });
});

test('a newer format is refused', async () => {
  const database = join(scratchFolder(), 'memory.db');
  await (await testStore({ database })).close();
  new (loadSqlite())(database)
    .exec('insert into sediment_formats select max(format) + 1 from sediment_formats')
    .close();
  await expect(testStore({ database })).rejects.toMatchObject({ code: 'schema_too_new' });
});
