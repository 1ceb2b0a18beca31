import { type Clause, finiteOf, tenseOf, tokensOf, verbOf } from '../english/clause.js';
import { formOf } from '../english/inflect.js';
import { is, says, type Token, wording } from '../english/token.js';
import { HABIT_VERBS, SELF_VERBS } from '../vocabulary/verbs.js';

/** What a clause does. An `ellipsis` is a statement without its subject; a `fragment` has no verb. */
export type Mood = 'statement' | 'ellipsis' | 'command' | 'question' | 'condition' | 'fragment';

/** Chat leaves question marks off, so this goes by word order. */
export function startsQuestion([first, ...others]: Token[]): boolean {
  const [second, third] = others;
  if (is(first, 'WH'))
    return !says(second, 'i we you my our he she they it') && !(says(first, 'when') && !is(second, 'AUX'));
  if (says(first, 'any anyone anybody anything'))
    return !says(second, 'time') && !others.some((token) => says(token, 'is are must should needs'));
  if (!is(first, 'AUX')) return false;
  const next = is(second, 'NOT') ? third : second;
  if (says(next, 'i you we he she they it there anyone')) return !says(first, 'had being');
  return (
    says(first, 'is are does can could would should will') &&
    !is(next, 'VERB', 'ADV', 'AUX') &&
    !is(second, 'NOT') &&
    !says(next, 'a an')
  );
}

export function startsCondition([first, second]: Token[]): boolean {
  return (
    says(first, 'if unless whenever when once') ||
    (says(first, 'before after until') && says(second, 'i we you'))
  );
}

function isAboutSpeaker(clause: Clause): boolean {
  const finite = finiteOf(clause);
  const verb = verbOf(clause);
  if (
    formOf(finite?.word ?? '') !== 'base' ||
    tenseOf(clause) === 'past' ||
    says(finite, 'am are can will would quit') ||
    (says(finite, 'have') && !says(clause.rest[1], 'look go think try'))
  )
    return true;
  if (clause.verbs.some((token) => says(token, 'still usually mostly currently longer really'))) return true;

  if (clause.verbs.some((token) => is(token, 'NOT')) && HABIT_VERBS.has(verb)) return true;
  const isRoutine = /\bevery (?:morning|night|evening|day)\b/.test(wording(clause.rest));
  if (isRoutine && (HABIT_VERBS.has(verb) || verb === 'take')) return true;
  if (verb === 'speak') return !says(clause.rest[0], 'to in like');
  return SELF_VERBS.has(verb)
    ? verb !== 'prefer' || !is(clause.rest[0], 'CODE')
    : verb === 'work' && says(clause.rest[0], 'at for as in from');
}

export function moodOf(clause: Clause): Mood {
  const tokens = tokensOf(clause);
  if (startsQuestion(tokens) || startsQuestion(tokens.slice(clause.lead.length))) return 'question';
  if (startsCondition(tokens) && clause.lead.length === 0) return 'condition';
  if (clause.verbs.length === 0) return 'fragment';
  if (clause.subject.length > 0) return 'statement';
  return isAboutSpeaker(clause) ? 'ellipsis' : 'command';
}
