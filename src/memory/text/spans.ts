import { UNITS } from '../rules/grounding.js';

export interface Range {
  start: number;
  end: number;
}

/** A stop ends a sentence only before a space, so that paths, versions and decimals stay whole. */
const BOUNDARY = /(?<!\b(?:Mr|Mrs|Ms|Dr|Prof|St|vs|e\.g|i\.e))[.!?]["')\]”’]{0,3}(?=\s)|[。！？]|\n/g;

/** Rough sentences in any script, without their surrounding space. */
export function sentenceRanges(text: string): Range[] {
  const ends = [...text.matchAll(BOUNDARY)].map((match) => match.index + match[0].length);
  return [...ends, text.length].flatMap((end, index) => {
    const sentence = text.slice(ends[index - 1] ?? 0, end).trimStart();
    const start = end - sentence.length;
    return sentence ? [{ start, end: start + sentence.trimEnd().length }] : [];
  });
}

/** Stop words, and the words that rewriting a claim in the third person adds. */
const STOP_WORDS = new Set(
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
  const content = wordsOf(text).filter(
    ({ start, end }) => !STOP_WORDS.has(text.slice(start, end).toLowerCase()),
  );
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

const LETTER = /[\p{L}\p{N}]/gu;

/** Where a text has some quoted words. Only letters and digits count, whatever their case and accents. */
export function locateQuote(quote: string, text: string): Range | undefined {
  const wanted = lettersOf(quote).letters;
  const { letters, places } = lettersOf(text);
  const at = wanted === '' ? -1 : letters.indexOf(wanted);
  const [first, last] = [places[at], places[at + wanted.length - 1]];
  if (!first || !last) return undefined;
  const trailing = /^[\p{M}.!?。！？%"'”’`)]*/u.exec(text.slice(last.end, last.end + 8))?.[0] ?? '';
  return { start: first.start, end: last.end + trailing.length };
}

/** A text's letters, folded, with the place in the text of each code unit. */
function lettersOf(text: string): { letters: string; places: Range[] } {
  const places: Range[] = [];
  let letters = '';
  for (const { 0: letter, index } of text.matchAll(LETTER)) {
    const folded = letter.normalize('NFKD').toLowerCase().match(LETTER)?.join('') ?? '';
    const place = { start: index, end: index + letter.length };
    letters += folded.replace('ς', 'σ');
    while (places.length < letters.length) places.push(place);
  }
  return { letters, places };
}

export interface CutText {
  text: string;
  /** How many stretches were cut, counting those that touch as one. */
  cuts: number;
  /** Where a range of the old text now lies. */
  move(range: Range): Range;
}

/** Replaces each range of a text with `filler`. */
export function cutText(text: string, ranges: Range[], filler: string): CutText {
  const cuts = merged(text, ranges);
  const kept = [...cuts, { start: text.length }].map(({ start }, index) =>
    text.slice(cuts[index - 1]?.end ?? 0, start),
  );
  const shift = (before: Range[]): number =>
    before.reduce((sum, { start, end }) => sum + filler.length - (end - start), 0);
  return {
    text: kept.join(filler),
    cuts: cuts.length,
    move: ({ start, end }) => {
      // A range that begins or ends inside a cut takes in the filler.
      const from = cuts.find((cut) => cut.start < start && start < cut.end)?.start ?? start;
      const to = cuts.find((cut) => cut.start < end && end < cut.end)?.end ?? end;
      return {
        start: from + shift(cuts.filter((cut) => cut.end <= from)),
        end: to + shift(cuts.filter((cut) => cut.end <= to)),
      };
    },
  };
}

/** The parts of a text that lie outside all of `ranges`. */
export function outside(text: string, ranges: Range[]): Range[] {
  const kept = merged(text, ranges);
  return [...kept, { start: text.length }]
    .map(({ start }, index) => ({ start: kept[index - 1]?.end ?? 0, end: start }))
    .filter(({ start, end }) => start < end);
}

/**
 * The ranges to cut so that `unwanted` is erased and other claims keep their evidence. Where the two overlap ("I like
 * tea and coffee" supports two memories), only the words that the other claims don't use are cut.
 */
export function cutsSparing(text: string, unwanted: Range[], spared: (Range & { claim: string })[]): Range[] {
  return unwanted.flatMap((range) => {
    const sharing = spared
      .filter((other) => overlap(range, other))
      .map((other) => ({ ...other, stems: contentStems(other.claim) }));
    if (sharing.length === 0) return [range];
    return wordsOf(text.slice(range.start, range.end))
      .map(({ start, end, stem }) => ({ start: range.start + start, end: range.start + end, stem }))
      .filter((word) => {
        const users = sharing.filter((other) => overlap(word, other));
        const isFiller = contentStems(text.slice(word.start, word.end)).size === 0;
        return !users.some(({ stems }) => isFiller || stems.has(word.stem));
      });
  });
}

export function overlap(a: Range, b: Range): boolean {
  return a.start < b.end && b.start < a.end;
}

/** Sorts ranges, and joins those with nothing but space between them. */
function merged(text: string, ranges: Range[]): Range[] {
  const result: Range[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && text.slice(last.end, start).trim() === '') last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}
