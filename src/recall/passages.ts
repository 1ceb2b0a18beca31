/** About 200 tokens, which every supported embedder reads whole. */
const PASSAGE_LENGTH = 800;

/** Scripts without spaces take about a token a character. */
const DENSE_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]{8}/u;
const DENSE_PASSAGE_LENGTH = 240;

/** Places to cut, best first: a paragraph, a line, a sentence, a word. */
const BREAKS = [/\n\s*\n/g, /\n/g, /[.!?]["')\]]?\s|[。！？]/g, /\s/g];

export interface Stretch {
  start: number;
  end: number;
}

/** Splits a text into adjoining passages of similar length, so that an embedder reads all of it. */
export function passagesOf(text: string): Stretch[] {
  const longest = DENSE_SCRIPT.test(text) ? DENSE_PASSAGE_LENGTH : PASSAGE_LENGTH;
  const passages: Stretch[] = [];
  let start = 0;
  while (text.length - start > longest) {
    // The last two share what is left, so that neither is a scrap.
    const room = Math.min(longest, Math.ceil((text.length - start) * 0.7));
    const end = start + cut(text.slice(start, start + room));
    passages.push({ start, end });
    start = end;
  }
  return [...passages, { start, end: text.length }];
}

function cut(stretch: string): number {
  for (const pattern of BREAKS) {
    const last = [...stretch.matchAll(pattern)].at(-1);
    const end = last ? last.index + last[0].length : 0;
    if (end > stretch.length / 2) return end;
  }
  return /[\ud800-\udbff]$/.test(stretch) ? stretch.length - 1 : stretch.length;
}
