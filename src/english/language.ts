import { CLOSED_CLASSES, FOREIGN_WORDS } from './grammar.js';
import { isKnown } from './lexicon.js';

/** The largest share of unknown words in English that has no function words, such as "kubectl rollout stuck". */
const MAX_UNKNOWN_SHARE = 0.6;

/** Whether a sentence is in another language. Foreign names and loan words in English don't count. */
export function isForeign(sentence: string): boolean {
  const words = sentence.replace(/`[^`]*`|["“][^"“”]*["”]/g, '').match(/[\p{L}\p{M}']+/gu) ?? [];
  const english = words.filter(
    (word) => word.length > 1 && CLOSED_CLASSES.has(word.toLowerCase().replace(/'.*/, '')),
  ).length;
  const foreign = words.filter((word) => FOREIGN_WORDS.has(word.toLowerCase())).length;
  if (foreign >= 2 && foreign > english) return true;
  if (english > 0) return false;
  if (words.some((word) => /[^\p{Script=Latin}\p{M}']/u.test(word))) return true;
  const unknown = foreign + words.filter((word) => /^\p{Ll}+$/u.test(word) && !isKnown(word)).length;
  return unknown >= 3 && unknown > words.length * MAX_UNKNOWN_SHARE;
}

/** The smallest share of known words in English text. Other languages share only a few, such as "in" and "a". */
const MIN_KNOWN_SHARE = 0.55;

/** Whether a model that was trained on English can read a text. Names and code don't count. */
export function isEnglish(text: string): boolean {
  const words = (text.replace(/`[^`]*`/g, '').match(/[\p{L}\p{M}]+/gu) ?? []).filter(
    (word) => word.length > 1 && !/\p{Lu}/u.test(word),
  );
  return !isForeign(text) && words.filter(isKnown).length >= words.length * MIN_KNOWN_SHARE;
}
