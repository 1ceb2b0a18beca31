import { expect, it } from 'vitest';
import { seededRandom } from '../shared/seeded-random.js';
import { fitWeights } from './fit-weights.js';

it('weighs what marks the right answer for it, what marks wrong ones against it, and noise at little', () => {
  const random = seededRandom(1);
  const examples = Array.from({ length: 100 }, () => ({
    importance: 1,
    candidates: [1, 0.5, 0, 0].map((f1) => ({
      f1,
      fixed: 0,
      signals: [10 * (f1 + random()), Number(f1 === 0), random()],
    })),
  }));
  const [mark, blemish, noise] = fitWeights(examples, 3);
  expect(mark).toBeGreaterThan(0.1);
  expect(blemish).toBeLessThan(-1);
  expect(Math.abs(noise)).toBeLessThan(0.5);
});
