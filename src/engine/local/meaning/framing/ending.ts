import { type Clause, hasVerb, isProgressive, tenseOf, verbOf } from '../../../../english/clause.js';
import { singular } from '../../../../english/inflect.js';
import { nounPhraseAt } from '../../../../english/noun-phrase.js';
import { anySays, is, isIn, oneOf, says, supplied, type Token } from '../../../../english/token.js';
import { LAPSED, TIES } from '../../../../english/vocabulary/concepts.js';
import { ENDING, MAYBE_ENDING, PERISHING } from '../../../../english/vocabulary/verbs.js';
import { isNameLike } from '../../../../english/word-classes.js';
import type { PlainClause } from './plain-clause.js';
import { matchVerb } from './verb-phrase.js';

/** The words for what a clause says is over: "sold the van", "the trip is off", "is unemployed". */
export function endingOf(clause: PlainClause, former: Token[]): Token[] | undefined {
  const lapsed = lapsedState(clause);
  if (lapsed) return [supplied(lapsed, 'NOUN')];
  if (!isDone(clause)) return undefined;

  const perished = matchVerb(clause, PERISHING)?.after;
  if (perished?.every((token) => is(token, 'DATE', 'ADV', 'PREP'))) return perished;
  const ended = matchVerb(clause, ENDING)?.after;
  if (ended) return ended;
  const object = matchVerb(clause, MAYBE_ENDING)?.after;
  if (object) return endsForGood(object, verbOf(clause)) ? object : undefined;
  return former.length > 0 && hasVerb(clause, 'move switch migrate') ? former : undefined;
}

/** "Is retired" ends a job, and "is a retired teacher" says more than that. */
function lapsedState({ verbs, rest }: Clause): string | undefined {
  const state = [...verbs, ...rest].find((token) => isIn(token, LAPSED));
  if (!state || !anySays(verbs, 'is are was been got')) return undefined;
  return is(rest[rest.indexOf(state) + 1], 'NOUN', 'NAME') ? undefined : LAPSED.get(state.word);
}

/** "Sells cars" is a habit, and "is leaving Acme" has not happened yet. */
function isDone(clause: PlainClause): boolean {
  if (isProgressive(clause) && MAYBE_ENDING.has(verbOf(clause))) return hasVerb(clause, 'drop');
  const isHabit =
    tenseOf(clause) === 'present' && clause.verbs.length <= 1 && !hasVerb(clause, 'be quit stop');
  return !isHabit || clause.decided === true;
}

/** One leaves Acme or a job for good, but an umbrella, the gym or a dog at the vet's only for a while. */
function endsForGood(object: Token[], verb: string): boolean {
  const phrase = nounPhraseAt(object);
  if (says(phrase[0], 'a an')) return false;
  if (phrase.some(({ word }) => TIES.has(singular(word)))) return true;
  if (anySays(object.slice(phrase.length), 'off early late at behind')) return false;
  if (phrase.some(isNameLike)) return true;
  if (verb === 'leave') return says(phrase[0], 'the') || says(phrase[1], 'husband wife partner');
  return !oneOf(verb, 'finish lose');
}
