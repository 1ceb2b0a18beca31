import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded, spokenText } from '../../../test/support/arbitrary-text.js';
import { readFile } from '../../../test/support/read-file.js';

test('any delimiter, column order, title and blank row gives the same messages', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(spokenText, { minLength: 1, maxLength: 5 }),
      fc.constantFrom(',', ';', '\t', '|'),
      fc.shuffledSubarray([0, 1, 2], { minLength: 3 }),
      fc.constantFrom('', 'sep=;\r\n', 'Chat log, 5" edition\r\n\r\n'),
      async (texts, delimiter, order, title) => {
        const rows = [
          ['Speaker', ' Message Text ', 'Time (UTC)'],
          ['', '', ''],
          ...texts.map((text) => ['Ines', text, '20.03.2026 09:15']),
        ];
        const lines = rows.map((row) =>
          order.map((index) => `"${row[index]?.replaceAll('"', '""')}"`).join(delimiter),
        );
        const { format, said, times, skipped } = await readFile(title + lines.join('\r\n'));
        expect([format, skipped]).toEqual(['csv', 0]);
        expect(said).toEqual(texts.map((text) => `Ines: ${text}`));
        expect(new Set(times)).toEqual(new Set(['2026-03-20T09:15:00.000Z']));
      },
    ),
    seeded,
  ));

test('a speaker called Assistant is not a person, and a date joins its clock', async () => {
  const { entries } = await readFile(
    'date,time,speaker,text\n2026-03-20,9:15 pm,Assistant,Hello\n2026-03-20,21:16,Ai,Hi, all',
  );
  expect(entries).toMatchObject([
    { role: 'assistant', at: { iso: '2026-03-20T21:15:00.000Z' } },
    { role: 'user', name: 'Ai', text: 'Hi, all' },
  ]);
});

test('a damaged row is reported with its line, and the rest is read', async () => {
  const rows = [
    'speaker,text,time',
    'Ines,"two\nlines",',
    'Rui,one,too,many',
    'Rui',
    'Rui,"never closed,',
    'Rui,fine,',
    'Rui,"also, fine",',
  ];
  const { said, problems } = await readFile(rows.join('\n'));
  expect(said).toEqual(['Ines: two\nlines', 'Rui: fine', 'Rui: also, fine']);
  expect(problems.map(({ where }) => where)).toEqual(['line 4', 'line 5', 'line 6']);
});

test('a table of something else says which columns are needed', async () => {
  await expect(readFile('sku,price\nA1,3')).rejects.toThrow(/a table.*speaker/);
});

test.each([
  ['speaker,Datum,text\nInes,14.03.2025 09:05,2025-01-01 was a Wednesday.'],
  [[{ role: 'user', Datum: '2025-03-14', content: '2025-01-01 was a Wednesday.' }]],
])('a time under an unknown name is reported, in a table as in JSON', async (content) => {
  const { times, warnings } = await readFile(content);
  expect(times).toEqual([undefined]);
  expect(warnings).toMatchObject([{ message: expect.stringContaining('"Datum" was not taken') }]);
});
