import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { inPieces, pieceSizes, seeded, spokenText } from '../../../test/support/arbitrary-text.js';
import { readLines } from './lines.js';
import { openTextFile } from './text-file.js';

async function decode(bytes: Buffer, sizes = [2 ** 18], encoding?: string) {
  const source = { name: 'file', size: bytes.length, found: false, open: () => inPieces(bytes, sizes) };
  let text = '';
  for await (const chunk of (await openTextFile(source, { encoding })).chunks()) text += chunk;
  return text;
}

test('any Unicode encoding and line ending reads the same, wherever the chunks break', () =>
  fc.assert(
    fc.asyncProperty(
      spokenText,
      fc.constantFrom('utf-8', 'utf-16le', 'utf-16be', 'utf-32le'),
      fc.constantFrom('\n', '\r\n', '\r'),
      pieceSizes,
      async (text, encoding, ending, sizes) => {
        const bytes = iconv.encode(text.replaceAll('\n', ending), encoding, { addBOM: true });
        expect(await decode(bytes, [4, ...sizes])).toBe(text);
      },
    ),
    seeded,
  ));

test.each(['utf-16le', 'utf-16be'])('%s is recognised without a byte-order mark', async (encoding) => {
  expect(await decode(iconv.encode('speaker,text\nAna,olá', encoding))).toBe('speaker,text\nAna,olá');
});

test('Windows-1252 is read even when its first accent comes late', async () => {
  const text = `${'plain '.repeat(100_000)}“café” – 5 €, thé`;
  expect(await decode(iconv.encode(text, 'windows-1252'))).toBe(text);
});

test.each([
  ['windows-1252', 'Ana,olá'],
  ['windows-1252', 'Åsa,Jag bor i Malmö'],
  ['windows-1252', 'Rui,It costs £5 – “cheap”'],
  ['windows-1252', 'Jürgen,Größe'],
  ['windows-1252', 'Ana,I met José Núñez last week and we talked'],
  ['windows-1253', 'Ana,Καλημέρα, μένω στην Αθήνα'],
  ['windows-1251', 'Ivan,Привет, как дела?'],
  ['shift_jis', '田中,東京に住んでいます'],
])('%s is recognised in %j', async (encoding, row) => {
  expect(await decode(iconv.encode(`speaker,text\n${row}\n`, encoding))).toBe(`speaker,text\n${row}\n`);
});

test('a named encoding is used, and an unknown one is refused', async () => {
  const bytes = iconv.encode('Łódź', 'windows-1250');
  expect(await decode(bytes, undefined, 'windows-1250')).toBe('Łódź');
  await expect(decode(bytes, undefined, 'klingon')).rejects.toMatchObject({ code: 'invalid_input' });
});

test('gzip is unpacked, unless it expands without bound', async () => {
  expect(await decode(gzipSync('packed words'))).toBe('packed words');
  const bomb = Buffer.concat(Array(70).fill(gzipSync(Buffer.alloc(2 ** 20, 'a'))));
  await expect(decode(bomb)).rejects.toMatchObject({ code: 'limit_exceeded' });
});

test('an overlong line is dropped and the next is read', async () => {
  const lines = [];
  for await (const line of readLines(inPieces('short\nmuch too long\nfine', [3]), 8)) lines.push(line);
  expect(lines.map(({ text }) => text)).toEqual(['short', undefined, 'fine']);
});
