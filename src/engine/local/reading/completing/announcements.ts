import { categoryOf, namesAlternative } from '../../../../english/categorized.js';
import { type Clause, tokensOf, wordingOf } from '../../../../english/clause.js';
import { endOfNounPhrase, withArticle } from '../../../../english/noun-phrase.js';
import { is, isIn, says, supplied, type Token, until } from '../../../../english/token.js';
import { type Cue, SMALL_TALK } from '../../../../english/vocabulary/discourse.js';
import { OCCUPATIONS, WORK } from '../../../../english/vocabulary/nouns.js';
import { isNameOrNumber } from '../../../../english/word-classes.js';
import type { Referents } from '../references/referents.js';
import type { Utterance } from '../splitting/utterance.js';
import { compose } from './compose.js';

const NOW = /\b(?:now|these days|nowadays|from now on)$/;

/** More words than this are a description, and no value. */
const LONGEST_VALUE = 4;

/**
 * A new value that is announced without saying of what: "I've switched dentists, it's Dr Lind now". It belongs
 * to the topic in hand, or else to the kind of thing that it is.
 */
export function announced(
  { clause, mood }: Utterance,
  { topic }: Referents,
  cues: ReadonlySet<Cue>,
): Clause | undefined {
  const said = wordingOf(clause);
  const hasEmptySubject = /^(?:it|mine|ours) is /.test(said);
  if (mood !== 'fragment' && !hasEmptySubject) return undefined;
  const tokens = tokensOf(clause).slice(hasEmptySubject ? 2 : 0);
  const start = is(tokens[0], 'PREP') ? 1 : 0;
  const end = until(
    tokens,
    (token) => is(token, 'WH', 'PUNCT', 'ADV', 'PREP') || says(token, 'these'),
    start,
  );
  const value = tokens.slice(start, end);
  if (!mayBeValue(value)) return undefined;

  const isNamed = value.some(isNameOrNumber) || namesAlternative(value);
  if (topic && (isNamed || (end === tokens.length && isBareNoun(value))))
    return compose(isIn(topic.at(-1), WORK) ? 'our' : 'my', topic, 'is', tokens.slice(0, end), 'now');
  if (cues.has('promotion') && isIn(value.at(-1), OCCUPATIONS))
    return compose('I am', withArticle(value), 'now');
  if (!NOW.test(said)) return undefined;
  // "It's the Payments team for me now" names its own topic.
  if (hasEmptySubject && is(value.at(-2), 'NAME') && is(value.at(-1), 'NOUN'))
    return compose('I am on', value, 'now');
  const category = categoryOf(value);
  return category ? compose('my', [supplied(category, 'NOUN')], 'is', value, 'now') : undefined;
}

function mayBeValue(tokens: Token[]): boolean {
  const isChat = tokens.some((token) => isIn(token, SMALL_TALK) && !says(token, 'day'));
  return endOfNounPhrase(tokens) > 0 && tokens.length <= LONGEST_VALUE && !isChat;
}

function isBareNoun(tokens: Token[]): boolean {
  return tokens.every((token) => is(token, 'NOUN', 'ADJ')) && is(tokens.at(-1), 'NOUN');
}
