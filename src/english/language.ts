import { CLOSED_CLASSES, FOREIGN_WORDS } from './grammar.js';
import { isKnown } from './lexicon.js';

/** Terse English ("kubectl rollout stuck") has no grammar words either, and up to this share of unknown ones. */
const MOST_STRANGE = 0.6;

/** Whether a sentence is in another language. Foreign names and loan words in English don't count. */
export function isForeign(sentence: string): boolean {
  const said = sentence.replace(/`[^`]*`|["“][^"“”]*["”]/g, '').match(/[\p{L}\p{M}']+/gu) ?? [];
  const english = said.filter(
    (word) => word.length > 1 && CLOSED_CLASSES.has(word.toLowerCase().replace(/'.*/, '')),
  ).length;
  const foreign = said.filter((word) => FOREIGN_WORDS.has(word.toLowerCase())).length;
  if (foreign >= 2 && foreign > english) return true;
  if (english > 0) return false;
  if (said.some((word) => /[^\p{Script=Latin}\p{M}']/u.test(word))) return true;
  const strange = foreign + said.filter((word) => /^\p{Ll}+$/u.test(word) && !isKnown(word)).length;
  return strange >= 3 && strange > said.length * MOST_STRANGE;
}

/** Other languages share a few short words with English, such as "in" and "a", but not this many. */
const LEAST_KNOWN = 0.55;

/** Whether a model that was trained on English can read a text. Names and code don't count. */
export function isEnglish(text: string): boolean {
  const words = (text.replace(/`[^`]*`/g, '').match(/[\p{L}\p{M}]+/gu) ?? []).filter(
    (word) => word.length > 1 && !/\p{Lu}/u.test(word),
  );
  return !isForeign(text) && words.filter(isKnown).length >= words.length * LEAST_KNOWN;
}
