import fc from 'fast-check';
import { expect, it } from 'vitest';
import { locateQuote } from './locate-quote.js';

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
