import { hasForm } from '../inflect.js';
import { is, isNominal, says, type Token, until } from '../token.js';
import { isCompanion } from '../word-classes.js';

/** The verb that "'s" stands for, unless it is a possessive. */
export function verbOfEnding(tokens: Token[], index: number): 'is' | 'has' | undefined {
  const host = tokens[index - 1];
  const at = until(tokens, (token) => !is(token, 'ADV'), index + 1);
  const [next, after] = [tokens[at], tokens[at + 1]];
  const isPast = is(next, 'VERB') && hasForm(next, 'past');
  if (isPerfect(next, after)) return 'has';
  if (is(host, 'PRON', 'WH', 'DET') || says(host, 'here'))
    return isPast && is(after, 'DET', 'POSS') && !says(next, 'called named') ? 'has' : 'is';
  if (!next || is(next, 'PUNCT', 'AUX', 'CONJ') || says(tokens[index - 2], 'a')) return undefined;
  if (at > index + 1 || cannotBeOwned(next, after)) return 'is';

  // Otherwise it is a verb only if the clause has no other.
  const clause = clauseAround(tokens, index, at);
  if (clause.some((token) => token !== next && isTensed(token))) return undefined;
  if (isPast && is(after, 'NOUN', 'DET', 'POSS')) return 'has';
  // "My title's category manager" states something, and "my sister's wedding" doesn't.
  const ownsNothing = is(host, 'NOUN') && !isCompanion(host) && !is(clause[0], 'PREP', 'VERB');
  const precedesNoun = is(is(next, 'ADJ') ? after : next, 'NOUN');
  return ownsNothing || !precedesNoun ? 'is' : undefined;
}

function isPerfect(verb: Token | undefined, after: Token | undefined): boolean {
  if (says(verb, 'done made given helped')) return after !== undefined && !is(after, 'PREP', 'PUNCT');
  if (says(verb, 'moved changed switched started left')) return !isNominal(after);
  return says(verb, 'been got had gone become taught');
}

function cannotBeOwned(word: Token, after: Token | undefined): boolean {
  const isBareValue = is(word, 'CODE', 'NUM') && !isNominal(after) && !is(after, 'ADJ', 'AUX', 'VERB');
  const isBareDate = is(word, 'DATE') && !is(after, 'NOUN');
  return isBareValue || isBareDate || is(word, 'DET', 'PREP', 'NOT', 'POSS') || says(word, 'called named');
}

function isTensed(token: Token): boolean {
  return is(token, 'AUX') || (is(token, 'VERB') && !hasForm(token, 'ing'));
}

function clauseAround(tokens: Token[], from: number, to: number): Token[] {
  const divides = (token: Token): boolean => is(token, 'PUNCT', 'CONJ');
  return tokens.slice(tokens.slice(0, from).findLastIndex(divides) + 1, until(tokens, divides, to));
}
