import { type Clause, hasModal, hasVerb, isNegated, verbOf } from '../../../../english/clause.js';
import { anySays, is, says, type Token } from '../../../../english/token.js';
import { BEARING, DISLIKING, LIKING } from '../../../../english/vocabulary/verbs.js';
import { matchVerb } from './verb-phrase.js';

export interface Attitude {
  /** What is liked or disliked. */
  object: Token[];
  /** The verb itself is one of dislike, whether or not it is negated. */
  dislikes: boolean;
}

/** The term that every like and dislike has in common. */
export const LIKE_TERM = 'like';

const LIKES = new Set(LIKING);

export function attitudeOf(clause: Clause): Attitude | undefined {
  const { rest } = clause;
  // "Is over in Winnipeg" tells where someone is.
  const tellsWhere = rest.some((token, index) => says(token, 'over off') && is(rest[index + 1], 'PREP'));
  const disliked = tellsWhere ? undefined : matchVerb(clause, DISLIKING)?.after;
  if (disliked) return { object: disliked, dislikes: true };
  const cannotBear = BEARING.has(verbOf(clause)) && hasModal(clause, 'can') && isNegated(clause);
  const object = cannotBear ? rest : matchVerb(clause, LIKES)?.after;
  return object && { object, dislikes: false };
}

/** It puts one thing above others. */
export function statesPreference(clause: Clause): boolean {
  return hasVerb(clause, 'prefer') || anySays(clause.verbs, 'rather');
}
