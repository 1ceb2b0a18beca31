import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { testStore } from '../../../test/support/stores.js';

const legacy = iconv.encode('Rui,Até já\n', 'windows-1252');
const unicode = Buffer.from('Ana,Olá\n');

test.each([
  ['joined from UTF-8 and Windows-1252', 'chat.csv', [unicode, legacy]],
  ['joined the other way round', 'chat.csv', [legacy, unicode]],
  ['of rules, in Windows-1252', 'AGENTS.md', [legacy]],
])('a file %s is imported with a warning', async (_kind, name, parts) => {
  const memory = (await testStore()).subject('maya');
  const report = await memory.import({
    name,
    data: Buffer.concat([Buffer.from('speaker,text\n'), ...parts]),
  });
  expect(report.added).toBe(parts.length);
  expect(report.warnings.map(({ message }) => message)).toContainEqual(expect.stringContaining('--encoding'));
});

test.each([
  [true, 0],
  [false, 1],
])('UTF-16 is a guess unless a mark states it: %s', async (addBOM, warnings) => {
  const memory = (await testStore()).subject('maya');
  const report = await memory.import({
    data: iconv.encode('speaker,text\nAna,Olá\n', 'utf-16le', { addBOM }),
  });
  expect([report.added, report.warnings.length]).toEqual([1, warnings]);
});
