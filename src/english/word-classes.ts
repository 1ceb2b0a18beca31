import { singular } from './inflect.js';
import { isKnown } from './lexicon.js';
import { is, isIn, type Token } from './token.js';
import { TITLES } from './vocabulary/grammar.js';
import { HEALTH, OCCUPATIONS, PETS, RELATIONS, WORK } from './vocabulary/nouns.js';

/** A name, however it is capitalized: chat leaves capitals off, so a word outside the dictionary counts. */
export function isNameLike(token: Token | undefined): boolean {
  if (token?.tag !== 'NOUN') return is(token, 'NAME', 'CODE', 'QUOTE');
  return !token.word.split('-').every((part) => isKnown(part) || isKnown(singular(part)));
}

export function isNameOrNumber(token: Token | undefined): boolean {
  return isNameLike(token) || is(token, 'NUM');
}

/** A name, a literal, a number or a time. */
export function isParticular(token: Token | undefined): boolean {
  return isNameOrNumber(token) || is(token, 'DATE');
}

/** "Fridays", which recurs, and so is no date. */
export function isWeekdays(token: Token | undefined): boolean {
  return token !== undefined && /^(?:mon|tues|wednes|thurs|fri|satur|sun|week)days$/.test(token.word);
}

/** A noun for someone's relative, acquaintance or pet. */
export function isCompanion(token: Token | undefined): boolean {
  if (!token || !is(token, 'NOUN', 'ADJ')) return false;
  const noun = singular(token.word);
  return RELATIONS.has(noun) || PETS.has(noun);
}

export function isTitle(token: Token | undefined): boolean {
  return token !== undefined && TITLES.has(token.word.replace(/\.$/, ''));
}

export function isWorkWord({ word }: Token): boolean {
  return WORK.has(singular(word));
}

export function isHealthWord(token: Token | undefined): boolean {
  return isIn(token, HEALTH);
}

/** A path, a command or an identifier, as opposed to an email address. */
export function isTechnicalLiteral(token: Token): boolean {
  return is(token, 'CODE') && !token.word.includes('@');
}

export function isEmailAddress(token: Token): boolean {
  return is(token, 'CODE') && /^`?[^@\s]+@[\w-]+\.[a-z]/.test(token.word);
}

export function isOccupation(token: Token | undefined): boolean {
  const noun = singular(token?.word ?? '');
  return OCCUPATIONS.has(noun) || /(?:ologist|ician)$/.test(noun);
}
