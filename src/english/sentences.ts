import { is, type Token } from './token.js';

/** Splits tokens after each full stop, question mark or exclamation mark. */
export function sentences(tokens: Token[]): Token[][] {
  const all: Token[][] = [[]];
  for (const [index, token] of tokens.entries()) {
    all.at(-1)?.push(token);
    const closesQuote =
      is(token, 'QUOTE') && /[.!?].$/.test(token.word) && /^\p{Lu}/u.test(tokens[index + 1]?.text ?? '');
    if (closesQuote || (is(token, 'PUNCT') && /^[.!?…]/.test(token.word))) all.push([]);
  }
  return all.filter((sentence) => sentence.some((token) => !is(token, 'PUNCT')));
}

/** A statement that can be carried on, or joined to another. */
export function withoutStop(text: string): string {
  return text.trim().replace(/(?<![.!])[.!]+$/, '');
}
