import { baseOf, hasForm, isPlural } from '../inflect.js';
import { canBe } from '../lexicon.js';
import {
  anyIs,
  anySays,
  is,
  isIn,
  isNominal,
  says,
  type Token,
  takeUntil,
  until,
  wordBefore,
} from '../token.js';
import { UNCHANGING_VERBS } from '../vocabulary/grammar.js';

/** The index of the verb that goes with the subject, or the length when there is none. */
export function findFinite(tokens: Token[], guess: boolean): number {
  const tagged = findTaggedVerb(tokens);
  const isMain = tagged < tokens.length && !anyIs(tokens.slice(0, tagged), 'SUB', 'WH');
  if (isMain || !guess) return tagged;
  return Math.min(
    tagged,
    until(tokens, (_, index) => isMistaggedVerb(tokens, index)),
  );
}

function findTaggedVerb(tokens: Token[]): number {
  // A clause inside the subject ("the car I drive is") has the first verb.
  let isInside = false;
  for (const [index, token] of tokens.entries()) {
    if (says(token, 'i we you who that which') && isNominal(tokens[index - 1])) isInside = true;
    if (!mayBeFinite(token, wordBefore(tokens, index))) continue;
    if (isInside) isInside = false;
    else if (fitsSubject(tokens, index)) return index;
  }
  return tokens.length;
}

function mayBeFinite(token: Token, before: Token | undefined): boolean {
  return (
    is(token, 'AUX', 'VERB') &&
    !says(before, 'to') &&
    !hasForm(token, 'ing', 'participle') &&
    !says(token, 'be')
  );
}

function fitsSubject(tokens: Token[], index: number): boolean {
  const verb = tokens[index] as Token;
  const noun = wordBefore(tokens, index);
  if (!noun || is(verb, 'AUX') || is(noun, 'PRON', 'DET', 'WH')) return true;
  const subject = tokens.slice(0, index);
  // In "a dog called Rex is barking", it is part of the subject.
  if (says(verb, 'called named')) return !anySays(subject, 'a an') && !anyIs(tokens.slice(index + 1), 'AUX');
  const showsNoNumber = hasForm(verb, 'past') || isIn(verb, UNCHANGING_VERBS);
  return showsNoNumber || anyIs(subject, 'CONJ', 'PREP', 'PUNCT') || agrees(verb, noun);
}

function isMistaggedVerb(tokens: Token[], index: number): boolean {
  const [token, next] = [tokens[index] as Token, tokens[index + 1]];
  const noun = wordBefore(tokens, index);
  if (!noun || !isNominal(noun) || !is(token, 'NOUN', 'ADJ', 'PREP') || !next || says(next, 'of ,'))
    return false;
  // In "the tokens in our app last", the verb goes with "tokens".
  const head = takeUntil(tokens, (word) => is(word, 'PREP')).at(-1) ?? noun;
  const fits = agrees(token, noun) || (is(next, 'NUM', 'DET') && agrees(token, head));
  return fits && canBe(baseOf(token.word), 'VERB');
}

/** Whether a word could be the present tense that goes with a noun. */
function agrees(verb: Token, noun: Token): boolean {
  if (hasForm(verb, 'third')) return !isPlural(noun.word) || !is(noun, 'NOUN') || noun.word.endsWith('ics');
  const isSeveral = isPlural(noun.word) || /^[A-Z]+s$/.test(noun.text) || says(noun, 'team staff family');
  return hasForm(verb, 'base') && isSeveral;
}
