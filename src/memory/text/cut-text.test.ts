import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seeded } from '../../../test/support/arbitrary-text.js';
import { cutsSparing, cutText } from './cut-text.js';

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
