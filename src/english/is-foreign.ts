import { isKnown } from './lexicon.js';
import { CLOSED_CLASSES, FOREIGN_WORDS } from './vocabulary/grammar.js';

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
