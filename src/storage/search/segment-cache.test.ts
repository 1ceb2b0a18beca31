import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { testStore, testSubject } from '../../../test/support/stores.js';
import { internalsOf } from '../../store/open-store.js';
import { decodeBlock } from './block.js';
import { Segment } from './segment.js';
import { SegmentCache } from './segment-cache.js';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

function liveBytes() {
  collectGarbage();
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

test.each([
  ['one message', 1, () => 'chat'],
  ['a long chat', 200, () => 'chat'],
  ['many chats with long names', 200, (number) => `${number}`.padEnd(200, '談')],
])('a segment of %s counts about what it holds', async (_, messages, conversationOf) => {
  const { memory, workspace } = await testSubject();
  for (let number = 0; number < messages; number++) {
    await memory.add(`Crate ${number} is in the shed.`, { conversation: conversationOf(number) });
  }
  const rows = await workspace.database.selectFrom('searchBlocks').selectAll().orderBy('number').execute();

  const before = liveBytes();
  const segments = Array.from({ length: Math.min(5_000, 50_000 / messages) }, () => {
    const segment = new Segment('episode');
    for (const row of rows) segment.applyBlocks(decodeBlock(row));
    return segment;
  });
  const ratio = (segments[0].bytes * segments.length) / (liveBytes() - before);
  expect(ratio).toBeGreaterThan(0.9);
  expect(ratio).toBeLessThan(2);
});

test('past the budget, the least recently read subject is dropped and read again', async () => {
  const store = await testStore();
  const subjects = ['a', 'b', 'c', 'd', 'e', 'f'];
  for (const subject of subjects) await store.subject(subject).add('The crate is in the shed.');
  const { database, storage } = internalsOf(store).workspace('a', {});
  const { bytes } = await storage.search.segment(database, 'a', 'episode');

  const cache = new SegmentCache(storage.dialect, 3 * bytes);
  const read = async (subject) => (await cache.read(database, subject, ['episode']))[0];
  const segments = [];
  for (const subject of subjects) segments.push(await read(subject));
  expect(await read('f')).toBe(segments[5]);
  expect(await read('a')).not.toBe(segments[0]);
  expect((await read('a')).entries).toEqual(segments[0].entries);
});
