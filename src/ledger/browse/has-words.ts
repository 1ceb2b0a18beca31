import type { Memory } from '../../memory/records/memory.js';
import { topicTerms, wordsOf } from '../../storage/search/words.js';

/** From this length on, a stem that begins another is a form of it, as that of "allergic" is of "allergies". */
const SHORTEST_ROOT = 5;

/** A test of whether a memory's claim or quotes have every word of a search, in some form or as the start of a word. */
export function hasWords(search: string): (memory: Memory) => boolean {
  const topical = topicTerms(search);
  const wanted = topical.length > 0 ? topical : wordsOf(search).map(({ term }) => term);
  return ({ claim, evidence }) => {
    const texts = [claim, ...evidence.flatMap(({ quote, context }) => (context ? [] : quote))];
    // Punctuation alone makes no word.
    if (wanted.length === 0) return texts.some((text) => text.includes(search));
    const terms = texts.flatMap(wordsOf).map(({ term }) => term);
    return wanted.every((word) => terms.some((term) => isFormOf(word, term)));
  };
}

function isFormOf(word: string, term: string): boolean {
  return term.startsWith(word) || (term.length >= SHORTEST_ROOT && word.startsWith(term));
}
