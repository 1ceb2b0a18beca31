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

/** The word that stands for the person whom a claim is about. */
export const OWNER = '@owner';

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

export function isOwner(token: Token | undefined): boolean {
  return token?.word === OWNER;
}

/** A word that nobody said, which the engine adds. */
export function supplied(text: string, tag: Tag): Token {
  return { text, word: text.toLowerCase(), tag, glued: tag === 'OF' || tag === 'PUNCT' };
}

/** Another word in the token's place. */
export function reworded(token: Token, text: string): Token {
  return { ...token, text, word: text.toLowerCase() };
}

/** Words that opened a sentence, without the capital that they had only for that reason. */
export function uncapitalized(tokens: Token[]): Token[] {
  return tokens.map((token, index) =>
    index === 0 && !is(token, 'NAME', 'CODE') ? { ...token, text: token.word } : token,
  );
}

/** Words that are moved to another place, where a space comes before them. */
export function spaced(tokens: Token[]): Token[] {
  return tokens.map((token, index) => (index === 0 ? { ...token, glued: false } : token));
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

/** The tokens from `from` up to the first that passes. */
export function takeUntil(
  tokens: Token[],
  test: (token: Token, index: number) => boolean,
  from = 0,
): Token[] {
  return tokens.slice(from, until(tokens, test, from));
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

/** The token just before one of the tokens. */
export function preceding(tokens: Token[], token: Token | undefined): Token | undefined {
  return token && tokens[tokens.indexOf(token) - 1];
}

export function except(tokens: Token[], removed: Token[]): Token[] {
  return tokens.filter((token) => !removed.includes(token));
}

/** Whether "to" and a verb start at an index. */
export function startsInfinitive(tokens: Token[], index: number): boolean {
  return says(tokens[index], 'to') && is(tokens[index + 1], 'VERB', 'AUX');
}

export function trimPunctuation(tokens: Token[]): Token[] {
  const kept = (token: Token): boolean => token.tag !== 'PUNCT' && token.tag !== 'CONJ';
  const last = tokens.findLastIndex((token) => kept(token) || token.word === ')');
  const trimmed = tokens.slice(until(tokens, kept), last + 1);
  const unopened = says(trimmed.at(-1), ')') && !trimmed.some(({ word }) => word === '(');
  return unopened ? trimPunctuation(trimmed.slice(0, -1)) : trimmed;
}

export function placesOf(tokens: Token[]): Place[] {
  return tokens.flatMap(({ place }) => place ?? []);
}
