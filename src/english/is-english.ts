import { isForeign } from './is-foreign.js';
import { isKnown } from './lexicon.js';

/** Other languages share a few short words with English, such as "in" and "a", but not this many. */
const LEAST_KNOWN = 0.55;

/** Whether a model that was trained on English can read a text. Names and code don't count. */
export function isEnglish(text: string): boolean {
  const words = (text.replace(/`[^`]*`/g, '').match(/[\p{L}\p{M}]+/gu) ?? []).filter(
    (word) => word.length > 1 && !/\p{Lu}/u.test(word),
  );
  return !isForeign(text) && words.filter(isKnown).length >= words.length * LEAST_KNOWN;
}
