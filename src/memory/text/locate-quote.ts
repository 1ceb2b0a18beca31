import type { Range } from './sentences.js';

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
