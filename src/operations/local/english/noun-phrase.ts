import { CATEGORIES } from '../vocabulary/categories.js';
import { PETS, RELATIONS } from '../vocabulary/nouns.js';
import { singular } from './inflect.js';
import { isKnown } from './lexicon.js';
import { is, isNominal, says, type Token, until } from './token.js';

/** Where the simple noun phrase that starts at `from` ends. It takes in possessives, but no preposition. */
export function endOfNounPhrase(tokens: Token[], from = 0): number {
  const start = until(tokens, (token) => !is(token, 'DET', 'POSS'), from);
  return until(tokens, (token) => !isNominal(token) && !is(token, 'ADJ', 'OF'), start);
}

export function nounPhrases(tokens: Token[]): Token[][] {
  const phrases: Token[][] = [];
  for (let index = 0; index < tokens.length; ) {
    const phrase = tokens.slice(index, endOfNounPhrase(tokens, index));
    if (phrase.some(isNominal)) phrases.push(phrase);
    index += Math.max(phrase.length, 1);
  }
  return phrases;
}

/** The last common noun before any preposition, in the singular. */
export function headOf(tokens: Token[]): string | undefined {
  const head = tokens.slice(0, endOfNounPhrase(tokens)).findLast((token) => is(token, 'NOUN'));
  return head && singular(head.word);
}

/** A name, however it is capitalized: chat leaves capitals off, so a word outside the dictionary counts. */
export function isNameLike(token: Token): boolean {
  if (is(token, 'NAME', 'CODE', 'QUOTE')) return true;
  return (
    is(token, 'NOUN') && !token.word.split('-').every((part) => isKnown(part) || isKnown(singular(part)))
  );
}

/** A noun for someone's relative, acquaintance or pet. */
export function isCompanion(token: Token | undefined): boolean {
  if (!token || !is(token, 'NOUN', 'ADJ')) return false;
  const noun = singular(token.word);
  return RELATIONS.has(noun) || PETS.has(noun);
}

/** The well-known alternatives that the tokens name. */
export function categorized(tokens: Token[]): { category: string; tokens: Token[] }[] {
  const found: { category: string; tokens: Token[] }[] = [];
  for (let index = 0; index < tokens.length; index++) {
    for (const length of [2, 1]) {
      const run = tokens.slice(index, index + length);
      const phrase = run.map(({ word }) => word.replaceAll('`', '')).join(' ');
      const isGo = length === 1 && run[0]?.text === 'Go' && says(tokens[index - 1], 'in to uses use is');
      const category =
        CATEGORIES.get(isGo ? 'golang' : phrase) ??
        (is(run[0], 'VERB') ? CATEGORIES.get(singular(phrase)) : undefined);
      if (!category) continue;
      found.push({ category, tokens: run });
      index += run.length - 1;
      break;
    }
  }
  return found;
}
