import { baseOf } from '../../../../english/inflect.js';
import { VALENCE } from '../../../../english/vocabulary/nouns.js';
import type { Frame } from '../frame.js';

/** A like or a dislike counts this much. Each word of feeling counts a little less, up to a limit. */
const STRENGTH = { attitude: 0.5, word: 0.4, most: 0.8 };

const SIGNS = { pleasant: 1, unpleasant: -1 };

/** How pleasant a claim is, from -1 to 1. */
export function valenceOf({ tokens, attitude, negated }: Frame): number {
  const sign = negated ? -1 : 1;
  if (attitude) return sign * STRENGTH.attitude;
  const balance = tokens
    .flatMap(({ word }) => VALENCE.get(word) ?? VALENCE.get(baseOf(word)) ?? [])
    .reduce((sum, feeling) => sum + sign * SIGNS[feeling], 0);
  return Math.sign(balance) * Math.min(STRENGTH.most, STRENGTH.word * Math.abs(balance));
}
