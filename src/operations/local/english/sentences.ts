import { is, type Token } from './token.js';

/** Splits tokens after each full stop, question mark or exclamation mark. */
export function sentences(tokens: Token[]): Token[][] {
  const all: Token[][] = [[]];
  for (const token of tokens) {
    all.at(-1)?.push(token);
    if (is(token, 'PUNCT') && /^[.!?…]/.test(token.word)) all.push([]);
  }
  return all.filter((sentence) => sentence.some((token) => !is(token, 'PUNCT')));
}
