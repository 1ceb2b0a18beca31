import { UNITS } from '../rules/grounding.js';
import { type Range, sentenceRanges } from './sentences.js';

/** Words that a third-person claim adds or shares with any sentence. */
const FILLER = new Set(
  'a an and are as at be by for from has have i in is it its my of on or s that the their they to user was were with'.split(
    ' ',
  ),
);

/** Inflections differ in their endings, so words are compared by their beginnings. */
const STEM_LENGTH = 4;

/** These scripts have no spaces, so each character counts as a word. */
const UNSPACED = String.raw`[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]`;
const WORD = new RegExp(String.raw`${UNSPACED}|(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}])+`, 'gu');

function stemOf(word: string): string {
  if (UNITS.includes(word)) return String(UNITS.indexOf(word));
  return /\d/.test(word) ? word : word.replace(/(?<=..)s$/, '').slice(0, STEM_LENGTH);
}

export function wordsOf(text: string): (Range & { stem: string })[] {
  return [...text.matchAll(WORD)].map(({ 0: word, index }) => ({
    start: index,
    end: index + word.length,
    stem: stemOf(word.toLowerCase()),
  }));
}

export function contentStems(text: string): Set<string> {
  const content = wordsOf(text).filter(({ start, end }) => !FILLER.has(text.slice(start, end).toLowerCase()));
  return new Set(content.map(({ stem }) => stem));
}

/**
 * Finds the sentence of `text`, or the two in a row, that hold most of a claim's words.
 * `support` is their share, from 0 to 1. Undefined when they have no word in common.
 */
export function locateSpan(claim: string, text: string): (Range & { support: number }) | undefined {
  const wanted = contentStems(claim);
  const sentences = sentenceRanges(text).map((range) => ({
    ...range,
    found: [...contentStems(text.slice(range.start, range.end))].filter((stem) => wanted.has(stem)),
  }));
  const pairs = sentences.slice(1).map((second, index) => ({
    start: sentences[index]?.start ?? second.start,
    end: second.end,
    found: [...new Set([...(sentences[index]?.found ?? []), ...second.found])],
  }));

  let best: (typeof sentences)[number] | undefined;
  for (const span of [...sentences, ...pairs]) {
    if (span.found.length > (best?.found.length ?? 0)) best = span;
  }
  return best && { start: best.start, end: best.end, support: best.found.length / wanted.size };
}
