import {
  type Clause,
  hasModal,
  hasVerb,
  isProgressive,
  isReport,
  tenseOf,
  verbOf,
} from '../../../../english/clause.js';
import { anyIs, is, isOwner, says, type Token } from '../../../../english/token.js';
import { BYGONE } from '../../../../english/vocabulary/concepts.js';
import { PLANNING_VERBS } from '../../../../english/vocabulary/verbs.js';
import { isCompanion } from '../../../../english/word-classes.js';
import type { Frame } from '../frame.js';
import type { Slot } from '../slots/slot.js';
import type { Predication } from './predication.js';

/** Whether a claim holds now, is over or is yet to come, as far as its verb shows. */
export function tentativeTimeOf(predication: Predication): Frame['time'] {
  const { clause, said, transition, ending, begins, settles } = predication;
  const becomes = transition !== undefined || ending !== undefined || begins || settles;
  // People plan; of a thing, the future is as good as settled.
  const isPersonal = isOfPeople(clause.subject);

  if (BYGONE.test(said)) return 'event';
  if (isStarting(clause)) return 'state';
  if (becomes && hasModal(clause, 'should might may could')) return 'plan';
  if (clause.decided) return isPersonal ? 'plan' : 'state';
  if (clause.begun || clause.ended) return 'state';
  if (isWish(clause, said) || (isPersonal && hasModal(clause, 'might may could'))) return 'plan';

  switch (tenseOf(clause)) {
    case 'future':
      return isPersonal || becomes ? 'plan' : 'state';
    case 'present':
      return isPersonal && becomes && isArranged(clause, said) ? 'plan' : 'state';
    case 'perfect':
      return becomes || stillHolds(clause, said) ? 'state' : 'event';
    case 'past':
      return becomes ? 'state' : 'event';
  }
}

/** "Went vegan" and "joined Acme" tell how things stand; "went hiking" and "took a photo" don't. */
export function merelyHappened(predication: Predication, slots: Slot[]): boolean {
  const { clause, said, begins, decided, transition, ending, settles } = predication;
  if (!begins || !isReport(clause)) return false;
  const leavesState =
    decided || transition || ending || settles || clause.begun || hasVerb(clause, 'start begin join become');
  return (
    !leavesState && !/ (?:since|for|been|never) /.test(said) && !slots.some(({ attribute }) => attribute)
  );
}

/** "Starts at Acme on 1 June": the date is the time from which a state holds. */
export function isStarting(clause: Clause): boolean {
  const isDated = clause.rest.some((token) => is(token, 'DATE') && /\d/.test(token.word));
  return hasVerb(clause, 'start') && clause.verbs.length === 1 && says(clause.rest[0], 'at') && isDated;
}

function isOfPeople(subject: Token[]): boolean {
  const isSelf = subject.length === 1 && (isOwner(subject[0]) || says(subject[0], 'i'));
  return isSelf || subject.some(isCompanion) || says(subject.at(-1), 'team');
}

function isWish(clause: Clause, said: string): boolean {
  if (hasVerb(clause, 'want consider') || (hasVerb(clause, 'plan') && isProgressive(clause))) return true;
  if (PLANNING_VERBS.has(verbOf(clause)) && says(clause.rest[0], 'to of about on')) return true;
  return hasModal(clause, 'would') && !/ (?:rather|prefer) |from now on|going forward/.test(said);
}

/** "Is moving to Oslo", "leaves on Friday" */
function isArranged(clause: Clause, said: string): boolean {
  return (isProgressive(clause) || anyIs(clause.rest, 'DATE')) && !said.includes(' going with ');
}

/** "Has been a nurse" and "has lived here since May", unlike "has been to Oslo" */
function stillHolds(clause: Clause, said: string): boolean {
  const isState = hasVerb(clause, 'be') && !says(clause.rest[0], 'to');
  return isState || isProgressive(clause) || / (?:since|for|forever|never|always|so far)\b/.test(said);
}
