import { expect, it } from 'vitest';
import { seededRandom } from '../shared/seeded-random.js';
import { fitWeights, recallOf } from './fit-weights.js';

it('gives weight to the signal that marks the evidence, and the least to noise', () => {
  const random = seededRandom(1);
  const examples = Array.from({ length: 50 }, () => ({
    evidence: 1,
    importance: 1,
    candidates: Array.from({ length: 30 }, (_, place) => ({
      isEvidence: place === 29,
      signals: [random(), place === 29 ? 0.4 : 0],
    })),
  }));
  const found = (weights) => examples.filter((example) => recallOf(example, weights, 1) === 1).length;
  expect(found([1, 1])).toBeLessThan(35);
  expect(found(fitWeights(examples, 2))).toBe(50);
});
