import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seeded } from '../../../test/support/arbitrary-text.js';
import { cutsSparing, cutText, locateQuote } from './spans.js';

it('finds any run of words from a text, and gives a range that holds them', () => {
  const words = fc.array(fc.constantFrom('Köln', 'ΟΔΟΣ', '大阪', 'ﬁn', '𝒳', "it's", '20mg,', '서울'), {
    minLength: 1,
  });
  fc.assert(
    fc.property(words, words, words, (...parts) => {
      const text = parts.flat().join(' ');
      const quote = parts[1].join('  ').toLowerCase();
      const range = locateQuote(quote, text);
      const found = text.slice(range?.start, range?.end);
      expect(range && found.isWellFormed() && locateQuote(quote, found)).toMatchObject({ start: 0 });
    }),
    { seed: 1 },
  );
});

it.each(['I live in Ghent.', '', '?!'])('does not find %j', (quote) => {
  expect(locateQuote(quote, 'I live in Porto.')).toBeUndefined();
});

describe('cutText', () => {
  it('removes the cut words, and tells where every other now stands', () => {
    fc.assert(
      fc.property(
        fc.array(fc.boolean(), { minLength: 1, maxLength: 9 }),
        fc.constantFrom('', '[erased]'),
        (doomed, filler) => {
          const words = doomed.map((cut, index) => ({
            cut,
            word: `w${index}`,
            start: index * 3,
            end: index * 3 + 2,
          }));
          const { text, move } = cutText(
            words.map(({ word }) => word).join(' '),
            words.filter(({ cut }) => cut),
            filler,
          );
          for (const { cut, word, ...range } of words) {
            if (cut) expect(text).not.toContain(word);
            else expect(text.slice(move(range).start, move(range).end)).toBe(word);
          }
        },
      ),
      seeded,
    );
  });

  it('spares the words that another claim needs from a shared quote', () => {
    const text = 'I like tea and coffee';
    const whole = { start: 0, end: text.length };
    const cuts = cutsSparing(text, [whole], [{ ...whole, claim: 'The user likes coffee.' }]);
    expect(cutText(text, cuts, '_').text).toBe('I like _ and coffee');
  });
});
