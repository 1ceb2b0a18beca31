import { type Clause, finiteOf, isNegated, tenseOf, tokensOf, verbOf } from '../../../../english/clause.js';
import { hasForm } from '../../../../english/inflect.js';
import { anySays, is, says, type Token, wording } from '../../../../english/token.js';
import { HABIT_VERBS, SELF_VERBS } from '../../../../english/vocabulary/verbs.js';

/** What a clause does. An `ellipsis` is a statement without its subject; a `fragment` has no verb. */
export type Mood = 'statement' | 'ellipsis' | 'command' | 'question' | 'condition' | 'fragment';

export function moodOf(clause: Clause): Mood {
  const tokens = tokensOf(clause);
  if (startsQuestion(tokens) || startsQuestion(tokens.slice(clause.lead.length))) return 'question';
  if (startsCondition(tokens) && clause.lead.length === 0) return 'condition';
  if (clause.verbs.length === 0) return 'fragment';
  if (clause.subject.length > 0) return 'statement';
  return cannotCommand(clause) || tellsOfHabit(clause) ? 'ellipsis' : 'command';
}

export function startsCondition([first, second]: Token[]): boolean {
  return (
    says(first, 'if unless whenever when once') ||
    (says(first, 'before after until') && says(second, 'i we you'))
  );
}

/** Chat leaves question marks off, so this goes by word order. */
function startsQuestion([first, ...others]: Token[]): boolean {
  const [second, third] = others;
  if (says(first, 'when')) return is(second, 'AUX');
  if (is(first, 'WH')) return !says(second, 'i we you my our he she they it');
  if (says(first, 'any anyone anybody anything'))
    return !says(second, 'time') && !anySays(others, 'is are must should needs');
  if (!is(first, 'AUX')) return false;
  if (says(is(second, 'NOT') ? third : second, 'i you we he she they it there anyone'))
    return !says(first, 'had being');
  const precedesSubject = !is(second, 'VERB', 'ADV', 'AUX', 'NOT') && !says(second, 'a an');
  return precedesSubject && says(first, 'is are does can could would should will');
}

/** Its verb has a form, or an adverb, that no command has. */
function cannotCommand(clause: Clause): boolean {
  const finite = finiteOf(clause);
  return (
    !hasForm(finite, 'base') ||
    tenseOf(clause) === 'past' ||
    says(finite, 'am are can will would') ||
    (says(finite, 'have') && !says(clause.rest[1], 'look go think try')) ||
    anySays(clause.verbs, 'still usually mostly currently longer really')
  );
}

/** "Love sushi", "don't eat pork" and "work at Acme" could be commands, but nobody gives them. */
function tellsOfHabit(clause: Clause): boolean {
  const verb = verbOf(clause);
  const [next] = clause.rest;
  const isRoutine = /\bevery (?:morning|night|evening|day)\b/.test(wording(clause.rest));
  if (HABIT_VERBS.has(verb) && (isNegated(clause) || isRoutine)) return true;
  switch (verb) {
    case 'take':
      return isRoutine;
    case 'speak':
      return !says(next, 'to in like');
    case 'prefer':
      return !is(next, 'CODE');
    case 'work':
      return says(next, 'at for as in from');
    default:
      return SELF_VERBS.has(verb);
  }
}
