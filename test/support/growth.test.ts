import { expect, it } from 'vitest';
import { slowTexts } from './growth.js';

// The tests of linear cost pass when this finds nothing, so it must be seen to find something.
it('finds a text on which a pattern backtracks', async () => {
  const spaces = ['', ' ', 'x'];
  expect(await slowTexts((text) => /\s+\d/.test(text), [spaces])).toEqual([spaces]);
});
