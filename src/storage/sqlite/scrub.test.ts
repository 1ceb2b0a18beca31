import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../../../test/support/databases.js';
import { testSubject } from '../../../test/support/stores.js';
import { oweScrub, scrub } from '../scrubs.js';
import { loadSqlite } from './load-sqlite.js';

const scrambled = (index: number) => (index * 618_033) % 1_000_003;

async function open() {
  const database = join(scratchFolder(), 'memory.db');
  const bytes = () => ['', '-wal'].map((suffix) => readFileSync(database + suffix, 'latin1')).join();
  return { ...(await testSubject({ database })), database, bytes };
}

test('no copy of a row outlives it in the pages that were rebuilt around it', async () => {
  const { workspace, bytes, store } = await open();
  const { storage } = workspace;
  const names = Array.from({ length: 24_000 }, (_, index) => `${scrambled(index)}-canary${index}-`);
  // Several checkpoints' worth, so that most pages have left the log by the time of the scrub.
  for (let start = 0; start < names.length; start += 1_000) {
    const rows = names
      .slice(start, start + 1_000)
      .map((name, at) => ({ subject: 's', name, definition: 'x'.repeat(scrambled(at) % 300) }));
    await storage.write('s', (database) => database.insertInto('predicates').values(rows).execute());
  }
  await storage.write('s', (database) =>
    database.deleteFrom('predicates').where('name', 'like', '%7-').execute(),
  );
  const copies = () => bytes().match(/canary\d*7-/g) ?? [];
  expect((await scrub(storage)).pending).toBe(false);
  expect(copies()).toEqual([]);
  expect(new Set(bytes().match(/canary\d+-/g)).size).toBe(21_600);
  expect((await store.doctor({ models: false })).checks[0].status).toBe('ok');
});

test('a transaction too large to checkpoint on the event loop is moved to the file, and can be scrubbed', async () => {
  const { workspace, bytes, database } = await open();
  const { storage } = workspace;
  const rows = Array.from({ length: 3_000 }, (_, index) => ({
    subject: 's',
    name: `${scrambled(index)}-canary${index}-`,
    definition: 'x'.repeat(1_500 + (scrambled(index) % 300)),
  }));
  await storage.write('s', (database) => database.insertInto('predicates').values(rows).execute());
  expect(new Set(readFileSync(database, 'latin1').match(/canary\d+-/g)).size).toBe(3_000);
  await storage.write('s', (database) => database.deleteFrom('predicates').execute());
  expect((await scrub(storage)).pending).toBe(false);
  expect(bytes().includes('canary')).toBe(false);
});

test('what another program left in free space is cleared too', async () => {
  const { memory, database, bytes } = await open();
  await memory.erase({ everything: true });
  const other = new (loadSqlite())(database);
  other.exec(`pragma secure_delete = off;
    insert into predicates values ('s', 'long', '${'zanzibar '.repeat(5_000)}'), ('s', 'a', 'zanzibar'), ('s', 'b', '');
    delete from predicates where name <> 'b'; pragma wal_checkpoint(truncate)`);
  other.close();
  expect(bytes().includes('zanzibar')).toBe(true);
  await memory.erase({ everything: true });
  expect(bytes().includes('zanzibar')).toBe(false);
});

test('bytes go while another process keeps writing', async () => {
  const { memory, database, bytes } = await open();
  const driver = Number(process.versions.napi) >= 10 ? 'better-sqlite3-13' : 'better-sqlite3';
  const script = `const file = new (require('${driver}'))(process.argv[1]); file.pragma('secure_delete = on'); console.log('ready');
    setInterval(() => file.exec("insert into predicates values ('other', hex(randomblob(8)), '')"), 2)`;
  const writer = spawn(process.execPath, ['-e', script, database]);
  onTestFinished(() => void writer.kill());
  await once(writer.stdout, 'data');
  for (let round = 0; round < 10; round++) {
    const { episodeIds } = await memory.add('I live in Zanzibar.');
    expect((await memory.erase({ episodeId: episodeIds[0] })).scrubPending).toBe(false);
    expect(bytes().includes('Zanzibar')).toBe(false);
  }
});

test('a scrub that a reader holds up is reported, and finished unasked', async () => {
  const { store, memory, database, bytes } = await open();
  await memory.add('I live in Zanzibar.');
  const reader = new (loadSqlite())(database);
  onTestFinished(() => void reader.close());
  reader.exec('begin; select count(*) from episodes');
  expect(await memory.erase({ everything: true })).toMatchObject({ episodes: 1, scrubPending: true });
  expect((await store.doctor({ models: false })).checks[0].status).toBe('warning');
  reader.exec('commit');
  await vi.waitFor(() => expect(bytes().includes('Zanzibar')).toBe(false), { timeout: 20_000 });
}, 60_000);

test('a scrub that a stopped process owed is finished on opening', async () => {
  const { memory, workspace, database, bytes } = await open();
  const { storage } = workspace;
  await memory.add('I live in Zanzibar.');
  await storage.write('tester', async (transaction) => {
    await transaction.deleteFrom('episodes').execute();
    await oweScrub(storage, transaction);
  });
  expect(bytes().includes('Zanzibar')).toBe(true);
  await testSubject({ database });
  expect(bytes().includes('Zanzibar')).toBe(false);
});
