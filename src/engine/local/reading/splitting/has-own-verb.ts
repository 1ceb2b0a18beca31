import {
  type Clause,
  finiteOf,
  hasModal,
  hasVerb,
  isNegated,
  modalOf,
  tenseOf,
  tokensOf,
  verbOf,
} from '../../../../english/clause.js';
import { hasForm } from '../../../../english/inflect.js';
import { canBe } from '../../../../english/lexicon.js';
import {
  anyIs,
  anySays,
  is,
  isIn,
  says,
  type Token,
  wordBefore,
  wording,
} from '../../../../english/token.js';
import { STANDING } from '../../../../english/vocabulary/discourse.js';
import { HABIT_VERBS, SELF_VERBS, TASK_VERBS } from '../../../../english/vocabulary/verbs.js';
import type { Utterance } from './utterance.js';

/** Whether a piece with a verb and no subject is a clause, and not just an item of a list. */
export function hasOwnVerb({ clause, opening }: Utterance, previous: Utterance): boolean {
  const { verbs, rest } = clause;
  if (hasForm(finiteOf(clause), 'ing'))
    return opening.includes('so') || /\b(?:now|these days|nowadays|from .* on)$/.test(wording(rest));
  if (rest.length === 0 && verbs.length === 1) return opening.includes('so');
  if (previous.mood === 'command' && isNegated(clause)) return rest.length > 0;

  const statement =
    previous.mood === 'statement' || previous.mood === 'ellipsis' ? previous.clause : undefined;
  if (statement && opening[0] === ',' && describesFurther(clause)) return false;
  if (!opening.includes('and')) return standsAfterComma(clause, statement);
  // "and" continues a command, unless it adds a rule.
  return statement ? standsAfterAnd(clause, statement) : STANDING.test(wording(verbs));
}

/** ", caused by a full disk" and ", finished in 1:56" say more of what came before. */
function describesFurther({ verbs, rest }: Clause): boolean {
  const goesSomewhere = anySays(rest.slice(0, 3), 'to') || anyIs(rest.slice(0, 3), 'NAME');
  return verbs.length === 1 && hasForm(verbs[0], 'past') && is(rest[0], 'PREP') && !goesSomewhere;
}

/** A verb that follows may be one more that this "to" governs. */
function hasInfinitive({ rest }: Clause): boolean {
  return rest.some((token, index) => says(token, 'to') && is(rest[index + 1], 'VERB'));
}

function standsAfterComma(clause: Clause, statement: Clause | undefined): boolean {
  const { verbs, rest } = clause;
  const verb = finiteOf(clause) as Token;
  const isSurelyVerb =
    verbs.length > 1 ||
    is(rest[0], 'DET', 'POSS', 'PRON', 'PREP', 'ADV', 'CODE') ||
    !canBe(verb.word, 'NOUN');
  const isRequest =
    hasForm(verb, 'base') && (rest.length > 1 || isIn(verb, TASK_VERBS)) && !is(rest[0], 'CONJ');
  return isSurelyVerb || (isRequest && statement !== undefined && !hasInfinitive(statement));
}

/** It shares the auxiliary before it: "we'd be green and have fins", "it is validated and sent to the server". */
function isCoordinated(clause: Clause, statement: Clause): boolean {
  const verb = finiteOf(clause);
  const isImagined = hasModal(statement, 'would could might') && !hasVerb(statement, 'like love prefer');
  if (hasForm(verb, 'base')) return isImagined && !says(verb, 'am are can will');
  const tokens = tokensOf(statement);
  // After "was" or "am", a verb with an object is as likely news of its own: "I was tired and quit my job".
  const helpers =
    is(clause.rest[0], 'WH') || says(clause.rest[0], 'by') ? 'is are be am was were' : 'is are be';
  const endsInPassive =
    hasForm(tokens.at(-1), 'past') && says(wordBefore(tokens, tokens.length - 1), helpers);
  return endsInPassive && clause.verbs.length === 1 && is(verb, 'VERB') && hasForm(verb, 'past');
}

function standsAfterAnd(clause: Clause, statement: Clause): boolean {
  const { rest } = clause;
  const verb = finiteOf(clause);
  if (says(rest[0], 'me us') || says(verb, 'let')) return true;
  if (isCoordinated(clause, statement)) return false;
  const saysEnough = anyIs(rest, 'NOUN', 'NAME', 'CODE', 'ADJ') && !anySays(rest, 'it them');
  if (!saysEnough) return false;
  if (!hasForm(verb, 'base') || is(verb, 'AUX')) return true;
  if (hasInfinitive(statement) || modalOf(statement) || tenseOf(statement) === 'past') return false;
  return (
    is(rest[0], 'DET', 'POSS', 'PREP', 'NAME', 'NUM') ||
    SELF_VERBS.has(verbOf(clause)) ||
    HABIT_VERBS.has(verbOf(clause))
  );
}
