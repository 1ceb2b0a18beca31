import { contentStems, wordsOf } from './locate-span.js';
import type { Range } from './sentences.js';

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
 * What to cut so that `doomed` is gone while other claims keep their evidence. Where they quote the same
 * stretch, as "I like tea and coffee" serves two memories, only the words that they don't need go.
 */
export function cutsSparing(text: string, doomed: Range[], spared: (Range & { claim: string })[]): Range[] {
  return doomed.flatMap((range) => {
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
