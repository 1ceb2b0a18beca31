import { type Clause, tokensOf } from '../english/clause.js';
import { baseOf, singular } from '../english/inflect.js';
import { categorized, endOfNounPhrase, isNameLike } from '../english/noun-phrase.js';
import { is, says, supplied, type Token, until, wording } from '../english/token.js';
import { type Cue, SMALL_TALK } from '../vocabulary/discourse.js';
import { OCCUPATIONS, ON_SCREEN, WORK } from '../vocabulary/nouns.js';
import { CHANGING } from '../vocabulary/verbs.js';
import { compose } from './compose.js';
import type { Referents } from './references.js';
import type { Utterance } from './split-clauses.js';

const NOW = /\b(?:now|these days|nowadays|from now on)$/;

/** The noun that a verb of change, "new" or "same" picks out: "changing dentists", "the same phone". */
export function topicOf(tokens: Token[]): Token[] | undefined {
  const at = tokens.findLastIndex(
    (token) =>
      says(token, 'same new') ||
      (is(token, 'VERB') && /^(?:to|for)$/.test(CHANGING.get(baseOf(token.word)) ?? '')),
  );
  const end = endOfNounPhrase(tokens, at + 1);
  const nouns = tokens.slice(at + 1, end).filter((token) => is(token, 'NOUN'));
  const head = nouns.at(-1);
  if (
    at < 0 ||
    !head ||
    says(tokens[end], 'to for with') ||
    SMALL_TALK.has(singular(head.word)) ||
    ON_SCREEN.has(singular(head.word))
  )
    return undefined;
  return [...nouns.slice(0, -1), { ...head, text: singular(head.word), word: singular(head.word) }];
}

/**
 * A new value that is announced without saying of what: "I've switched dentists, it's Dr Lind now". It belongs
 * to the topic in hand, or else to the kind of thing that it is.
 */
export function announced(
  { clause, mood }: Utterance,
  { topic }: Referents,
  cues: ReadonlySet<Cue>,
): Clause | undefined {
  const tokens = tokensOf(clause);
  const isEmptySubject = /^(?:it|mine|ours) is /.test(wording(tokens));
  if (mood !== 'fragment' && !isEmptySubject) return undefined;
  const from = isEmptySubject ? 2 : 0;
  const start = is(tokens[from], 'PREP') ? from + 1 : from;
  const end = until(
    tokens,
    (token) => is(token, 'WH', 'PUNCT', 'ADV', 'PREP') || says(token, 'these'),
    start,
  );
  const value = tokens.slice(start, end);
  const isNow = NOW.test(wording(tokens));
  if (
    value.length === 0 ||
    value.length > 4 ||
    endOfNounPhrase(value) === 0 ||
    value.some(({ word }) => SMALL_TALK.has(word) && word !== 'day')
  )
    return undefined;

  const head = value.at(-1) as Token;
  const isNamed =
    value.some((token) => isNameLike(token) || is(token, 'NUM')) || categorized(value).length > 0;
  if (
    topic &&
    (isNamed ||
      (end === tokens.length &&
        !is(value[0], 'DET') &&
        value.every((token) => is(token, 'NOUN', 'ADJ')) &&
        is(head, 'NOUN')))
  )
    return compose(
      WORK.has(topic.at(-1)?.word ?? '') ? 'our' : 'my',
      topic,
      'is',
      tokens.slice(from, end),
      'now',
    );
  if (cues.has('promotion') && OCCUPATIONS.has(head.word))
    return compose(is(value[0], 'DET') ? 'I am' : 'I am a', value, 'now');
  // "It's the Payments team for me now" names its own topic.
  if (isNow && isEmptySubject && is(value.at(-2), 'NAME') && is(head, 'NOUN'))
    return compose('I am on', value, 'now');
  const category = isNow ? categorized(value)[0]?.category : undefined;
  return category ? compose('my', [supplied(category, 'NOUN')], 'is', value, 'now') : undefined;
}
