import { ABBREVIATIONS } from './vocabulary/grammar.js';

/** Chat often goes on in lower case, so any full stop before a space counts. */
const BREAK = /(?<=[.!?…]["'”)]?)\s+|(?<=[。！？])|(?<!\s\s)\s*\n\s*/g;

export function sentenceStretches(text: string): { start: number; end: number }[] {
  const stretches: { start: number; end: number }[] = [];
  let start = 0;
  const close = (end: number): void => {
    if (/[\p{L}\p{N}]/u.test(text.slice(start, end))) stretches.push({ start, end });
  };
  for (const { 0: gap, index } of text.matchAll(BREAK)) {
    const word = text.slice(Math.max(start, index - 8), index).match(/([\w.]+)\.$/)?.[1] ?? '';
    const isInitial = /^(?:[A-Z]\.)*[A-HJ-Z]$/.test(word);
    if (gap === ' ' && (isInitial || ABBREVIATIONS.has(word.toLowerCase()))) continue;
    close(index);
    start = index + gap.length;
  }
  close(text.length);
  return stretches;
}
