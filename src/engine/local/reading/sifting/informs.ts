import { namesAlternative } from '../../../../english/categorized.js';
import { type Clause, hasVerb, verbOf, wordingOf } from '../../../../english/clause.js';
import { baseOf, singular } from '../../../../english/inflect.js';
import { anySays, is, isIn, says, type Token } from '../../../../english/token.js';
import { LIGHT_VERBS, LIGHT_WORDS } from '../../../../english/vocabulary/concepts.js';
import { ROUTINE, SMALL_TALK } from '../../../../english/vocabulary/discourse.js';
import {
  ACTIVITIES,
  CONVERSATIONAL_VERBS,
  NEEDING_OBJECTS,
  OBLIGING,
} from '../../../../english/vocabulary/verbs.js';
import { isParticular, isWeekdays, isWorkWord } from '../../../../english/word-classes.js';

/** Whether a clause says anything once its small talk is set aside. */
export function informs(clause: Clause): boolean {
  const { lead, subject, verbs, rest } = clause;
  const main = verbs.at(-1) as Token;
  const isOwn = hasSpeakerAsSubject(clause);
  // A date adds nothing to "I did", but does to "I resigned".
  const needsMoreThanDate = isOwn && !isInformative(main);
  if ([...lead, ...rest].some((token) => isInformative(token) && !(needsMoreThanDate && is(token, 'DATE'))))
    return true;
  return (
    verbSuffices(clause) || isRoutine(clause) || (!isOwn && subject.some(isInformative) && isRuling(clause))
  );
}

export function hasSpeakerAsSubject({ subject }: Clause): boolean {
  return says(subject[0], 'i we me') || (anySays(subject, 'i we me') && is(subject.at(-1), 'PRON'));
}

/** Has a name, a number, a time, a literal or a well-known alternative. */
export function isSpecific(tokens: Token[]): boolean {
  const isFrequency = (token: Token): boolean =>
    isWeekdays(token) || says(token, 'daily nightly weekly monthly');
  return tokens.some((token) => isParticular(token) || isFrequency(token)) || namesAlternative(tokens);
}

function isInformative(token: Token): boolean {
  if (is(token, 'NAME', 'CODE', 'NUM', 'DATE', 'QUOTE')) return true;
  if (!is(token, 'NOUN', 'VERB', 'ADJ')) return false;
  const base = is(token, 'VERB') ? baseOf(token.word) : singular(token.word);
  if (SMALL_TALK.has(base) || SMALL_TALK.has(token.word)) return false;
  if (!is(token, 'VERB')) return !LIGHT_WORDS.has(base);
  return ACTIVITIES.has(base) || !(CONVERSATIONAL_VERBS.has(base) || LIGHT_VERBS.has(base));
}

/** A verb is enough when it needs no object: "I smoke", "my dog died". */
function verbSuffices(clause: Clause): boolean {
  const { subject, verbs, rest } = clause;
  const hasNoObject = rest.every((token) => is(token, 'ADV', 'DATE', 'PREP', 'NOT') || says(token, 'me'));
  const needsObject = NEEDING_OBJECTS.has(verbOf(clause)) && subject.length === 1;
  return hasNoObject && !needsObject && isInformative(verbs.at(-1) as Token);
}

function isRoutine(clause: Clause): boolean {
  return (
    ROUTINE.test(wordingOf(clause)) && !CONVERSATIONAL_VERBS.has(verbOf(clause)) && !hasVerb(clause, 'be')
  );
}

/** Plain words that settle something: "reviews are required", "the trip is off", "the branch is main". */
function isRuling(clause: Clause): boolean {
  const { subject, verbs, rest } = clause;
  if (isIn(verbs.at(-1), OBLIGING)) return true;
  if (!hasVerb(clause, 'be')) return false;
  return (
    anySays(rest, 'off over favourite favorite') ||
    (anySays(rest, 'main master fine ok okay') && subject.some(isWorkWord))
  );
}
