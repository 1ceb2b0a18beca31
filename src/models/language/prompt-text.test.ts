import fc from 'fast-check';
import { expect, it } from 'vitest';
import { estimateTokens } from '../../memory/text/tokens.js';
import { piecesOf } from './prompt-text.js';

it('cuts any text into well-formed pieces that fit, and loses none of it', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: 'binary', maxLength: 300 }),
      fc.integer({ min: 2, max: 40 }),
      (text, tokens) => {
        const pieces = piecesOf(text, tokens);
        expect(pieces.join('')).toBe(text);
        expect(pieces.filter((piece) => estimateTokens(piece) > tokens || !piece.isWellFormed())).toEqual([]);
      },
    ),
    { seed: 1 },
  );
});

it('cuts between sentences where it can', () => {
  expect(piecesOf('The kiln is new. It fires on Mondays.', 6)).toEqual([
    'The kiln is new. ',
    'It fires on Mondays.',
  ]);
});
