import { type Clause, hasVerb, verbOf } from '../../../../english/clause.js';
import { is, isIn, says, type Token } from '../../../../english/token.js';
import { ATTRIBUTES } from '../../../../english/vocabulary/attributes.js';
import { phrases } from '../../../../english/vocabulary/lists.js';
import { DECIDING, FORBIDDING, ONSET_VERBS } from '../../../../english/vocabulary/verbs.js';
import { type Attitude, attitudeOf } from './attitude.js';
import { endingOf } from './ending.js';
import type { PlainClause } from './plain-clause.js';
import { type Transition, valuesIn } from './transition.js';
import { matchVerb } from './verb-phrase.js';

/** What a clause's verb does to its complement: affirms, denies, likes, ends, begins or changes it. */
export interface Predication {
  /** Without the value that it gives up. */
  clause: PlainClause;
  /** Its words before they were made plain. */
  said: string;
  former: Token[];
  transition?: Transition;
  attitude?: Attitude;
  /** The words for what is over. */
  ending?: Token[];
  ended: boolean;
  /** The words that negate the whole clause. */
  denials: Token[];
  negated: boolean;
  decided: boolean;
  /** Its verb starts something: "joined", "chose". */
  begins: boolean;
  /** Its verb leaves things in a new state: "moved to", "went off". */
  settles: boolean;
}

/** The ways of saying where one lives that tell of getting there. */
const SETTLING = new Set(
  phrases(ATTRIBUTES.lives_in?.verbs ?? '').filter(
    (phrase) => !/^(?:live|be|reside|stay|rent) /.test(phrase),
  ),
);

export function predicationOf(plain: PlainClause, said: string): Predication {
  const { rest, former, transition } = valuesIn(plain);
  const clause = { ...plain, rest };
  const attitude = attitudeOf(clause);
  const ending = transition || attitude ? undefined : endingOf(clause, former);
  const stops = ending !== undefined || clause.ended === true;
  const denials = denialsIn(clause, former);
  const forbids = [...clause.verbs, ...rest.slice(0, 2)].some((token) => isIn(token, FORBIDDING));
  // Two reversals cancel out: "is not banned", "doesn't hate".
  const reversals = [denials.length > 0, attitude?.dislikes, stops, forbids].filter(Boolean).length;
  const negated = reversals % 2 === 1;
  const decided = clause.decided ?? (!negated && decides(clause, said));
  return {
    clause,
    said,
    former,
    transition,
    attitude,
    ending,
    ended: stops || /\b(?:no longer|any ?more)\b|^(?:no more|enough with) /.test(said),
    denials,
    negated,
    decided,
    begins: decided || ONSET_VERBS.has(verbOf(clause)),
    settles:
      says(rest.at(-1), 'instead') ||
      matchVerb(clause, SETTLING) !== undefined ||
      (attitude !== undefined && hasVerb(clause, 'go get lose fall')),
  };
}

function denialsIn(clause: Clause, former: Token[]): Token[] {
  const { subject, verbs, rest } = clause;
  return [...verbs, ...subject.slice(0, 1), ...rest.slice(0, 2)].filter((token) => {
    if (says(token, 'against')) return hasVerb(clause, 'decide');
    if (says(token, 'enough')) return verbs.length === 0;
    return says(token, 'no nobody') || (is(token, 'NOT') && !former.includes(token));
  });
}

/** "Is going with Postgres" decides, and "went with Ana" doesn't, unless a team went. */
function decides(clause: Clause, said: string): boolean {
  if (!matchVerb(clause, DECIDING)) return false;
  return !hasVerb(clause, 'go') || / (?:is|are|will) .*go|\bteam/.test(said);
}
