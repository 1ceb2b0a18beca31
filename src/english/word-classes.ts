import { singular } from './inflect.js';
import { is, type Token } from './token.js';
import { TITLES } from './vocabulary/grammar.js';
import { PETS, RELATIONS } from './vocabulary/nouns.js';

/** A noun for someone's relative, acquaintance or pet. */
export function isCompanion(token: Token | undefined): boolean {
  if (!token || !is(token, 'NOUN', 'ADJ')) return false;
  const noun = singular(token.word);
  return RELATIONS.has(noun) || PETS.has(noun);
}

export function isTitle(token: Token | undefined): boolean {
  return token !== undefined && TITLES.has(token.word.replace(/\.$/, ''));
}
