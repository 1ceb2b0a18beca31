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
