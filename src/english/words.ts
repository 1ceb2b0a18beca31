import type { Range } from '../memory/text/spans.js';

/** A word or punctuation mark, which is the unit that the trained models label. */
export interface Word extends Range {
  /** With the space or line break before it, which byte-level tokenizers read too. */
  text: string;
}

/** A contraction's ending is a word of its own. */
const WORD = /[\p{L}\p{N}\p{M}]+|['’](?:s|t|re|ve|m|ll|d)\b|\S/giu;

/** Splits a text, or a range of it, into words. */
export function wordsIn(text: string, { start, end }: Range = { start: 0, end: text.length }): Word[] {
  return [...text.slice(start, end).matchAll(WORD)].map(({ 0: word, index }) => {
    const at = start + index;
    const gap = text[at - 1] ?? ' ';
    const space = gap === '\n' ? gap : /\s/.test(gap) ? ' ' : '';
    return { start: at, end: at + word.length, text: space + word.replace('’', "'").replace(/[“”]/, '"') };
  });
}
