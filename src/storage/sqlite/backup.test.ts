import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/databases.js';
import { claims, testSubject } from '../../../test/support/stores.js';

test.each(['memory.db', ':memory:'])('a backup of %s opens as a store, for its owner alone', async (name) => {
  const { store, memory } = await testSubject({
    database: name === ':memory:' ? name : join(scratchFolder(), name),
  });
  await memory.remember('Deploys happen on Tuesdays.');
  const folder = scratchFolder();
  const [{ path }] = await Promise.all([
    store.backup(join(folder, 'copy.db')),
    memory.add('Written meanwhile.'),
  ]);
  expect(readdirSync(folder)).toEqual(['copy.db']);
  expect(statSync(path).mode & 0o077).toBe(0);
  expect(await claims((await testSubject({ database: path })).memory)).toEqual([
    'Deploys happen on Tuesdays.',
  ]);
});

test('a backup replaces no file, and an interrupted one leaves none', async () => {
  const database = join(scratchFolder(), 'memory.db');
  const { store } = await testSubject({ database });
  await expect(store.backup(database)).rejects.toThrow('exists already');
  const folder = scratchFolder();
  await expect(store.backup(join(folder, 'copy.db'), { signal: AbortSignal.abort() })).rejects.toMatchObject({
    code: 'aborted',
  });
  expect(readdirSync(folder)).toEqual([]);
});
