import { type Clause, finiteOf, hasVerb, tokensOf } from '../../../../english/clause.js';
import { baseOf, hasForm } from '../../../../english/inflect.js';
import { canBe } from '../../../../english/lexicon.js';
import { endOfNounPhrase, isNounPhrase } from '../../../../english/noun-phrase.js';
import { anyIs, is, isIn, oneOf, says, type Token, wording } from '../../../../english/token.js';
import { STANDING } from '../../../../english/vocabulary/discourse.js';
import { WORK } from '../../../../english/vocabulary/nouns.js';
import { hasOwnVerb } from './has-own-verb.js';
import { startsCondition } from './mood.js';
import type { Utterance } from './utterance.js';

/** A longer fragment is no subject that waits for its verb. */
const LONGEST_SUBJECT = 7;

/** Whether a piece of a sentence belongs to the clause before it. */
export function continues(next: Utterance, previous: Utterance): boolean {
  const tokens = tokensOf(next.clause);
  const before = tokensOf(previous.clause);
  const [joiner] = next.opening;
  if (previous.mood === 'condition') return next.mood !== 'question';
  if (joiner === ',' && says(tokens[0], 'having')) return true;
  if (previous.mood === 'fragment') return completesFragment(next, before);
  // "From now on, ..."
  if (next.mood === 'command' && before.length <= 3 && STANDING.test(wording(before))) return true;
  if (says(tokens[0], 'which where')) return isDefining(tokens);
  if (joiner === 'and' && (wasCutInSubject(next.clause) || isOneMoreActivity(next.clause))) return true;
  // A reason stays with what it explains, unless it is news of the speaker's own.
  if (oneOf(joiner, 'because since as'))
    return previous.mood !== 'question' && !says(tokens[0], 'i my we our');
  if (next.mood === 'fragment') return isAfterthought(next, previous);
  if (next.mood === 'condition') return true;
  if (startsCondition(tokens) && next.clause.subject.length === 0 && next.mood !== 'command') return true;
  return (next.mood === 'command' || next.mood === 'ellipsis') && !hasOwnVerb(next, previous);
}

/** Whether the fragment before is this piece's lead ("on Fridays, ...") or the start of its subject ("my wife and I"). */
function completesFragment(next: Utterance, fragment: Token[]): boolean {
  const [first, second] = fragment;
  if (next.mood === 'question' || (says(first, 'as') && says(second, 'a an'))) return false;
  const isLead = is(first, 'PREP', 'DATE', 'ADV') || says(second, 'days') || says(first, 'every');
  if (isLead) return next.mood !== 'fragment' || !says(first, 'into');

  const isJoined = next.opening[0] === 'and';
  const isOwnRemark =
    isJoined && next.clause.subject.length > 0 && (fragment.length > 3 || !isNounPhrase(fragment));
  const mayBeSubject = endOfNounPhrase(fragment) > 0 && fragment.length <= LONGEST_SUBJECT && !isOwnRemark;
  if (!mayBeSubject && !says(first, 'me')) return false;
  const isApposed = next.mood === 'fragment' || (next.mood === 'ellipsis' && says(first, 'my our the'));
  return isJoined || (isApposed && next.opening.length === 1);
}

/** ", which is Monzo" says what a thing is. ", which is great" only comments. */
function isDefining([, verb, value]: Token[]): boolean {
  return says(verb, 'includes include i we') || (says(verb, 'is') && is(value, 'NAME', 'CODE', 'NUM'));
}

/** "... Pepper and Pixie are" */
function wasCutInSubject(clause: Clause): boolean {
  const { subject } = clause;
  return subject.length === 1 && is(subject[0], 'NAME') && says(finiteOf(clause), 'are were have');
}

/** In "... and finalizing permits", what looks like a subject and its verb is an activity and its object. */
function isOneMoreActivity(clause: Clause): boolean {
  const [first] = clause.subject;
  const isActivity = hasForm(first, 'ing') && !isIn(first, WORK) && canBe(baseOf(first?.word ?? ''), 'VERB');
  return isActivity && !anyIs(tokensOf(clause), 'AUX', 'PRON');
}

/** Whether words without a verb add to the clause before them, and don't start a new remark. */
function isAfterthought({ clause, opening }: Utterance, previous: Utterance): boolean {
  const tokens = tokensOf(clause);
  const [first] = tokens;
  if (says(first, 'no')) return hasVerb(previous.clause, 'prefer');
  const startsAfresh =
    opening.length > 2 ||
    opening.some((word) => oneOf(word, 'so thanks thank but though yet')) ||
    says(first, 'just like what maybe perhaps');
  const announces = opening[0] === ',' && says(tokens.at(-1), 'now') && !is(first, 'NOT');
  const hidesCommand =
    !is(first, 'PREP') && tokens.some((token) => is(token, 'VERB') && hasForm(token, 'base'));
  return !startsAfresh && !announces && !hidesCommand;
}
