import { expect, test } from 'vitest';
import { openEncoders } from './open-encoders.js';

async function embedWith(embed) {
  const { model } = await openEncoders({ embedder: { id: 'own', embed } }).embedder();
  return model.embed(['tea', 'coffee'], 'document');
}

const embedding = (...values) => ({ vector: Float32Array.from(values) });

test("every user of a caller's embedder gets unit vectors", async () => {
  expect(await embedWith(async () => [embedding(3, 4), embedding(0, 9)])).toEqual([
    embedding(0.6, 0.8),
    embedding(0, 1),
  ]);
});

test.each([
  ['nothing', undefined],
  ['too few', [embedding(1)]],
  ['a gap', [embedding(1), null]],
  ['bare arrays', [[1], [1]]],
  ['two sizes', [embedding(1), embedding(1, 0)]],
  ['NaN', [embedding(1), embedding(Number.NaN)]],
])('an embedder that returns %s is refused', async (_, output) => {
  await expect(embedWith(async () => output)).rejects.toMatchObject({ code: 'model_output' });
});
