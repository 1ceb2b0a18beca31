import type { DateMention } from '../dates/find-dates.js';
import type { Lean } from '../dates/rules.js';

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

export interface Place {
  turn: number;
  start: number;
  end: number;
}

export interface Token {
  /** As it is to be written; a contraction is spelled out. */
  text: string;
  /** In lower case. */
  word: string;
  tag: Tag;
  /** No space comes before it. */
  glued?: boolean;
  /** Where it was said. Words that the engine supplies have no place. */
  place?: Place;
  /** What a time phrase means, if it is known when it was said. */
  dates?: Partial<Record<Lean, DateMention>>;
}

export function is(token: Token | undefined, ...tags: Tag[]): boolean {
  return token !== undefined && tags.includes(token.tag);
}

/** Whether the token is one of some words, given with spaces between them. */
export function says(token: Token | undefined, words: string): boolean {
  return token !== undefined && ` ${words} `.includes(` ${token.word} `) && token.tag !== 'DATE';
}

export function isNominal(token: Token | undefined): boolean {
  return is(token, 'NOUN', 'NAME', 'CODE', 'QUOTE', 'NUM');
}

export function supplied(text: string, tag: Tag): Token {
  return { text, word: text.toLowerCase(), tag, glued: tag === 'OF' || tag === 'PUNCT' };
}

/** The words in lower case with a space between each, for matching phrases. Literals are masked. */
export function wording(tokens: Token[]): string {
  return tokens.map((token) => (token.tag === 'QUOTE' ? '"' : token.word)).join(' ');
}

export function render(tokens: Token[]): string {
  return tokens.map((token, index) => (index === 0 || token.glued ? '' : ' ') + token.text).join('');
}

/** The index of the first token at or after `from` that passes, or the length when none does. */
export function until(tokens: Token[], test: (token: Token, index: number) => boolean, from = 0): number {
  let index = from;
  while (index < tokens.length && !test(tokens[index] as Token, index)) index++;
  return index;
}

export function trimPunctuation(tokens: Token[]): Token[] {
  const kept = (token: Token): boolean => token.tag !== 'PUNCT' && token.tag !== 'CONJ';
  const last = tokens.findLastIndex((token) => kept(token) || token.word === ')');
  const trimmed = tokens.slice(until(tokens, kept), last + 1);
  const unopened = says(trimmed.at(-1), ')') && !trimmed.some(({ word }) => word === '(');
  return unopened ? trimPunctuation(trimmed.slice(0, -1)) : trimmed;
}

/** The word that stands for the person whom a claim is about. */
export const OWNER = '@owner';
