import { isPlural, singular } from './inflect.js';
import { is, isNominal, pastAdverbs, spaced, supplied, type Token, until } from './token.js';

/** Where the simple noun phrase that starts at `from` ends. It takes in possessives, but no preposition. */
export function endOfNounPhrase(tokens: Token[], from = 0): number {
  const start = until(tokens, (token) => !is(token, 'DET', 'POSS'), from);
  return until(tokens, (token) => !isNominal(token) && !is(token, 'ADJ', 'OF'), start);
}

export function nounPhraseAt(tokens: Token[], from = 0): Token[] {
  return tokens.slice(from, endOfNounPhrase(tokens, from));
}

/** Whether the tokens are one noun phrase, and no more. */
export function isNounPhrase(tokens: Token[]): boolean {
  return endOfNounPhrase(tokens) === tokens.length;
}

export function nounPhrases(tokens: Token[]): Token[][] {
  const found: Token[][] = [];
  for (let index = 0; index < tokens.length; ) {
    const phrase = nounPhraseAt(tokens, index);
    if (phrase.some(isNominal)) found.push(phrase);
    index += Math.max(phrase.length, 1);
  }
  return found;
}

/** The last common noun before any preposition, in the singular. Empty if there is none. */
export function headOf(tokens: Token[]): string {
  return singular(nounPhraseAt(tokens).findLast((token) => is(token, 'NOUN'))?.word ?? '');
}

export function endsInPlural(tokens: Token[]): boolean {
  return isPlural(tokens.at(-1)?.word);
}

/** The phrase with "a" or "an" before it, unless it has a determiner. */
export function withArticle(phrase: Token[]): Token[] {
  const [first] = phrase;
  if (!first || is(first, 'DET', 'POSS')) return phrase;
  const article = /^(?!uni|us[eu]|eu)[aeiou]/.test(first.word) ? 'an' : 'a';
  return [supplied(article, 'DET'), ...spaced(phrase)];
}

/** The noun phrase that follows any adverbs. */
export function complementAt(tokens: Token[], from = 0): Token[] {
  return nounPhraseAt(tokens, pastAdverbs(tokens, from));
}
