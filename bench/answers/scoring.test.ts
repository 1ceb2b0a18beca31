import { expect, test } from 'vitest';
import { givesValue, tokenF1 } from './scoring.js';

test('token F1 ignores case, endings, punctuation and articles, and counts a word once', () => {
  expect(tokenF1('The hikes, and swimming!', 'hiking swims')).toBe(1);
  expect(tokenF1('red red', 'red')).toBeCloseTo(2 / 3);
  expect(tokenF1('', 'red')).toBe(0);
});

test('a value counts in words or digits, but not beside another number', () => {
  expect(givesValue('5 trips', 'five')).toBe(true);
  expect(givesValue('1:30', '90 minutes (or 1:30)')).toBe(true);
  expect(givesValue('4, 5', 'five')).toBe(false);
  expect(givesValue('months', '9 months')).toBe(false);
});
