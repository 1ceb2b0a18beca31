import { wordsOf } from '../../storage/search/words.js';
import { passagesOf, type Stretch } from '../passages.js';
import type { Rarities } from '../ranking/keywords.js';

/** A message up to this long is shown whole. */
const LONGEST_WHOLE = 1_200;

/** How many more keywords another passage needs to be shown instead of the one that is closest in meaning. */
const MEANING_ADVANTAGE = 1.5;

/** Where no passage has a keyword, the closest in meaning is shown. */
const TIE_BREAK = 1e-9;

/** A short message whole, and of a long one the passage that matches. */
export function excerptOf(text: string, rarities: Rarities, closest: Stretch | undefined): string {
  if (text.length <= LONGEST_WHOLE) return text;
  const passages = passagesOf(text).map(({ start, end }) => {
    const terms = new Set(wordsOf(text.slice(start, end)).map(({ term }) => term));
    const keywords = [...rarities].reduce((sum, [term, rarity]) => (terms.has(term) ? sum + rarity : sum), 0);
    return {
      start,
      end,
      worth: start === closest?.start ? keywords * MEANING_ADVANTAGE + TIE_BREAK : keywords,
    };
  });
  const { start, end } = passages.reduce((best, passage) => (passage.worth > best.worth ? passage : best));
  return `${start > 0 ? '… ' : ''}${text.slice(start, end).trim()}${end < text.length ? ' …' : ''}`;
}
