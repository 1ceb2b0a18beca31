import fc from 'fast-check';

export const seeded = { seed: 20_261_225, numRuns: 60 };

const AWKWARD = [
  '"',
  "'",
  ',',
  ';',
  ':',
  '\\',
  '{',
  '}',
  '[',
  ']',
  '/',
  '\t',
  'é',
  'ß',
  '杭州',
  'привет',
  '🙂',
  '\n',
];

/** A message with the characters that trouble parsers, which begins and ends with a word. */
export const spokenText = fc
  .array(fc.constantFrom(...AWKWARD, 'tea', 'and', '42'), { maxLength: 12 })
  .map((pieces) => `we ${pieces.join(' ')} ok`.replace(/[ \t]+\n/g, '\n'));

export const dialogue = fc.array(
  fc.record({ role: fc.constantFrom('user', 'assistant'), text: spokenText }),
  {
    minLength: 1,
    maxLength: 8,
  },
);

/** The same text in pieces of the given sizes, as a stream might deliver it. */
export async function* inPieces<Whole extends string | Buffer>(whole: Whole, sizes: number[]) {
  for (let at = 0, index = 0; at < whole.length; index += 1) {
    const size = sizes[index % sizes.length] ?? 1;
    yield whole.slice(at, at + size) as Whole;
    at += size;
  }
}

export const pieceSizes = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1, maxLength: 6 });
