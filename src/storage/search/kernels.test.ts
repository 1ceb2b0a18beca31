import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import loadWabt from 'wabt';
import {
  agreement,
  asIntegers,
  BinaryVectors,
  binarize,
  binaryWidth,
  CosineEstimator,
} from './binary-vectors.js';
import { leastDistances } from './kernels.js';
import { ScoreArrays } from './score-arrays.js';

test('kernels.json is what kernels.wat compiles to (npm run generate)', async () => {
  const source = readFileSync(new URL('kernels.wat', import.meta.url), 'utf8');
  const program = (await loadWabt()).parseWat('kernels.wat', source);
  program.validate();
  const base64 = Buffer.from(program.toBinary({}).buffer).toString('base64');
  await expect(`${JSON.stringify({ base64 }, null, 2)}\n`).toMatchFileSnapshot('kernels.json');
});

function randomUnit(dimensions, seed) {
  const values = fc.sample(fc.integer({ min: -1_000, max: 1_000 }), {
    seed,
    numRuns: dimensions,
    unbiased: true,
  });
  const length = Math.hypot(...values);
  return Float32Array.from(values, (value) => value / length);
}

// The last is large enough to be scanned in another thread.
test.each([
  [3, 5],
  [100, 17],
  [384, 1_000],
  [3_072, 40],
  [384, 50_000],
])('the scan of %i dimensions and %i rows agrees with plain code', async (dimensions, rows) => {
  const query = randomUnit(dimensions, 0);
  const samples = [query, ...[1, 2, 3, 4, 5, 6].map((seed) => randomUnit(dimensions, seed))].map(binarize);
  const vectors = new BinaryVectors(binaryWidth(dimensions));
  for (let row = 0; row < rows; row++) vectors.add(row, samples[row % samples.length]);
  const { cosines } = await vectors.estimateCosines(query, new Uint8Array(rows).fill(1), new ScoreArrays());

  const plain = samples.map((signs) => new CosineEstimator(query).estimate(asIntegers(signs), 0));
  const errors = cosines.map((cosine, row) => Math.abs(cosine - plain[row % samples.length]));
  expect(errors.reduce((most, error) => Math.max(most, error))).toBeLessThan(0.01);
});

test('the least distances are those of plain code', () => {
  const rows = (maxLength) => fc.array(fc.uint8Array({ minLength: 48, maxLength: 48 }), { maxLength });
  const distance = (first, second) => Math.round((1 - agreement(first, second)) * 192);
  fc.assert(
    fc.property(rows(16), fc.array(rows(20), { maxLength: 3 }), (queries, texts) => {
      const joined = texts.map((tokens) => Buffer.concat(tokens));
      expect([...leastDistances(Buffer.concat(queries), joined, 48)]).toEqual(
        texts.flatMap((tokens) =>
          queries.map((query) => Math.min(192, ...tokens.map((token) => distance(query, token)))),
        ),
      );
    }),
    { seed: 1 },
  );
});
