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

test('another legacy encoding is refused until it is named', async () => {
  const bytes = iconv.encode('Привет, как дела?', 'windows-1251');
  await expect(decode(bytes)).rejects.toThrow('--encoding');
  expect(await decode(bytes, undefined, 'windows-1251')).toBe('Привет, как дела?');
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
