import { isKnown } from '../english/lexicon.js';
import { CLOSED_CLASSES, FOREIGN_WORDS } from '../vocabulary/grammar.js';

/** Whether a sentence is in another language. Foreign names and loan words in English don't count. */
export function isForeign(sentence: string): boolean {
  const words = sentence.replace(/`[^`]*`|["“][^"“”]*["”]/g, '').match(/[\p{L}\p{M}']+/gu) ?? [];
  const english = words.filter(
    (word) => CLOSED_CLASSES.has(word.toLowerCase().replace(/'.*/, '')) && word.length > 1,
  ).length;
  if (english === 0 && words.some((word) => /[^\p{Script=Latin}\p{M}']/u.test(word))) return true;
  const foreign = words.filter((word) => FOREIGN_WORDS.has(word.toLowerCase())).length;
  const unknown = words.filter((word) => /^\p{Ll}+$/u.test(word) && !isKnown(word)).length;
  return (
    (foreign >= 2 && foreign > english) ||
    (english === 0 && foreign + unknown >= 3 && foreign + unknown > words.length * 0.6)
  );
}
