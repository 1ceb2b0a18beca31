import type { DateMention } from './dates/find-dates.js';
import type { Lean } from './dates/rules.js';
import { words } from './vocabulary/lists.js';

export type Tag =
  | 'NOUN'
  | 'NAME'
  | 'VERB'
  | 'AUX'
  | 'ADJ'
  | 'ADV'
  | 'PREP'
  | 'DET'
  /** "my", "their" and the like. */
  | 'POSS'
  /** The possessive ending. */
  | 'OF'
  | 'PRON'
  | 'NUM'
  | 'DATE'
  /** A path, command, address or identifier, which is kept exactly. */
  | 'CODE'
  | 'QUOTE'
  | 'CONJ'
  | 'SUB'
  | 'WH'
  | 'NOT'
  | 'PUNCT';

export interface Token {
  /** Both halves of a contraction have its whole place. */
  start: number;
  end: number;
  /** As it is to be written; a contraction is spelled out. */
  text: string;
  /** In lower case. */
  word: string;
  tag: Tag;
  /** What a time phrase means, if it is known when it was said. */
  dates?: Partial<Record<Lean, DateMention>>;
}

const LISTS = new Map<string, ReadonlySet<string>>();

/** Whether a word is one of some, given with spaces between them. The list must be a constant. */
export function oneOf(word: string | undefined, list: string): boolean {
  let listed = LISTS.get(list);
  if (!listed) {
    listed = words(list);
    LISTS.set(list, listed);
  }
  return word !== undefined && listed.has(word);
}

export function is(token: Token | undefined, ...tags: Tag[]): boolean {
  return token !== undefined && tags.includes(token.tag);
}

/** Whether the token is one of some words, given with spaces between them. */
export function says(token: Token | undefined, list: string): boolean {
  return token !== undefined && token.tag !== 'DATE' && oneOf(token.word, list);
}

export function anyIs(tokens: Token[], ...tags: Tag[]): boolean {
  return tokens.some(({ tag }) => tags.includes(tag));
}

export function anySays(tokens: Token[], list: string): boolean {
  return tokens.some((token) => says(token, list));
}

/** Whether the token's word is in a list of the vocabulary. */
export function isIn(token: Token | undefined, listed: { has(word: string): boolean }): boolean {
  return token !== undefined && listed.has(token.word);
}

export function isNominal(token: Token | undefined): boolean {
  return is(token, 'NOUN', 'NAME', 'CODE', 'QUOTE', 'NUM');
}

/** Another word in the token's place. */
export function reworded(token: Token, text: string): Token {
  return { ...token, text, word: text.toLowerCase() };
}

/** The words in lower case with a space between each, for matching phrases. Literals are masked. */
export function wording(tokens: Token[]): string {
  return tokens.map((token) => (token.tag === 'QUOTE' ? '"' : token.word)).join(' ');
}

/** The index of the first token at or after `from` that passes, or the length when none does. */
export function until(tokens: Token[], test: (token: Token, index: number) => boolean, from = 0): number {
  let index = from;
  while (index < tokens.length && !test(tokens[index] as Token, index)) index++;
  return index;
}

/** The index of the first token at or after `from` that is no adverb or negation. */
export function pastAdverbs(tokens: Token[], from = 0): number {
  return until(tokens, (token) => !is(token, 'ADV', 'NOT'), from);
}

/** The last token before an index that is no adverb or negation. */
export function wordBefore(tokens: Token[], index: number): Token | undefined {
  let at = index - 1;
  while (is(tokens[at], 'ADV', 'NOT')) at--;
  return tokens[at];
}

export function trimPunctuation(tokens: Token[]): Token[] {
  const kept = (token: Token): boolean => token.tag !== 'PUNCT' && token.tag !== 'CONJ';
  const last = tokens.findLastIndex((token) => kept(token) || token.word === ')');
  const trimmed = tokens.slice(until(tokens, kept), last + 1);
  const unopened = says(trimmed.at(-1), ')') && !trimmed.some(({ word }) => word === '(');
  return unopened ? trimPunctuation(trimmed.slice(0, -1)) : trimmed;
}
