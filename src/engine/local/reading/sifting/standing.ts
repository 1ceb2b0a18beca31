import { namesAlternative } from '../../../../english/categorized.js';
import { type Clause, hasVerb, isNegated, tokensOf, verbOf, wordingOf } from '../../../../english/clause.js';
import { hasForm } from '../../../../english/inflect.js';
import { endsInPlural, nounPhraseAt } from '../../../../english/noun-phrase.js';
import { anyIs, anySays, is, isNominal, says, type Token, wording } from '../../../../english/token.js';
import { PERMITTING, STANDING } from '../../../../english/vocabulary/discourse.js';
import { CONVERSATIONAL_VERBS, POLICY_VERBS } from '../../../../english/vocabulary/verbs.js';
import { isSpecific } from './informs.js';
import { isDeclared, type Setting } from './setting.js';

/** Its words say that it is meant for later turns too. */
export function isStanding(clause: Clause): boolean {
  return STANDING.test(wordingOf(clause));
}

/** Whether a command to an assistant outlasts the task in hand. */
export function isStandingCommand(clause: Clause, setting: Setting): boolean {
  const { rest } = clause;
  const [first, second] = tokensOf(clause);
  const saysWhat = (rest.some(isNominal) || anyIs(rest, 'VERB', 'ADJ')) && !says(rest[0], 'mind');
  const isForOneCase = says(first, 'if') && !says(second, 'you i a an');
  if (setting.amongPeople || !saysWhat || isForOneCase) return false;
  if (isDeclared(setting) || givesName(clause)) return true;
  if (hasVerb(clause, 'let')) return proposesChoice(rest);

  const [marker] = STANDING.exec(wordingOf(clause)) ?? [];
  // "In this repo" marks a policy, but may also just say where a task is.
  if (marker)
    return (
      !/(?:repo|repository|project|codebase)$/.test(marker) || isPolicy(clause) || clause.verbs.length > 1
    );
  return hasTrigger(clause) || forbidsSomethingNamed(clause) || namesTheWay(clause) || coversAClass(clause);
}

/** Whether a statement about "you" gives or withholds a lasting permission. */
export function isStandingPermission(clause: Clause): boolean {
  const said = wording([...clause.subject, ...clause.verbs, ...clause.rest, ...clause.lead]);
  const lasts = STANDING.test(said);
  if (CONVERSATIONAL_VERBS.has(verbOf(clause)) && !lasts) return false;
  if (PERMITTING.test(said)) return true;
  return (
    /^you (?:\w+ )?(?:can|should|need|have to)/.test(said) && (lasts || /\bwithout\b|^you can not/.test(said))
  );
}

function isPolicy(clause: Clause): boolean {
  return POLICY_VERBS.has(verbOf(clause));
}

/** "Call me Bo" */
function givesName(clause: Clause): boolean {
  return hasVerb(clause, 'call address refer') && anySays(clause.rest.slice(0, 2), 'me');
}

/** "Let's use Postgres", but not "let's go over Monday's notes" */
function proposesChoice(rest: Token[]): boolean {
  const chooses =
    says(rest[1], 'go use stick switch standardize standardise') && !says(rest[2], 'to over through');
  return says(rest[0], 'us') && chooses && isSpecific(rest);
}

/** "When you add a package, ...", but not "if you can, ..." */
function hasTrigger({ lead }: Clause): boolean {
  return (
    says(lead[0], 'if when') && says(lead[1], 'you') && !says(lead[2], 'can could want need are have get')
  );
}

/** "Don't touch vendor/" */
function forbidsSomethingNamed(clause: Clause): boolean {
  return isNegated(clause) && isSpecific(clause.rest) && !anySays(tokensOf(clause), 'here yet now');
}

/** "Run the tests with `make check`" */
function namesTheWay(clause: Clause): boolean {
  const { rest } = clause;
  return (
    hasVerb(clause, 'run build deploy start') &&
    says(rest.at(-2), 'with using via') &&
    is(rest.at(-1), 'CODE')
  );
}

/** "Use tabs", "indent with tabs", "avoid mocking", "don't add comments" */
function coversAClass(clause: Clause): boolean {
  const object = nounPhraseAt(clause.rest, isPolicy(clause) && says(clause.rest[0], 'with to') ? 1 : 0);
  const isClass = endsInPlural(object) || namesAlternative(object) || hasForm(clause.rest[0], 'ing');
  const isLimited =
    is(object[0], 'DET', 'POSS', 'NUM') || /\b(?:here|for now|this)\b/.test(wordingOf(clause));
  return isClass && !isLimited && (isPolicy(clause) || isNegated(clause));
}
