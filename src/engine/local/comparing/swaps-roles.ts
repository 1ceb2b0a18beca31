import { hasVerb, isPassive } from '../../../english/clause.js';
import { nounPhraseAt } from '../../../english/noun-phrase.js';
import { is, isOwner, OWNER, says, type Token, takeUntil, until } from '../../../english/token.js';
import type { Frame } from '../meaning/frame.js';
import { same } from '../meaning/term-sets.js';
import { termsOf } from '../meaning/terms.js';

/** Whether two claims have the same words in each other's places: "Ana owes Bo" and "Bo owes Ana". */
export function swapsRoles(a: Frame, b: Frame): boolean {
  const [first, second] = [termsByRole(a), termsByRole(b)];
  const isSwapped = (one: Role, other: Role): boolean =>
    first[one].length > 0 &&
    first[other].length > 0 &&
    !same(first[one], first[other]) &&
    same(first[one], second[other]) &&
    same(first[other], second[one]);
  // "Is" reads the same both ways, and a passive swaps places without swapping roles.
  const hasDirection = !hasVerb(a.clause, 'be') && isPassive(a.clause) === isPassive(b.clause);
  return isSwapped('from', 'to') || (hasDirection && isSwapped('subject', 'object'));
}

type Role = 'subject' | 'object' | 'from' | 'to';

function termsByRole({ clause: { subject, rest }, tokens }: Frame): Record<Role, string[]> {
  const after = (preposition: string): Token[] =>
    nounPhraseAt(tokens, until(tokens, (token) => says(token, preposition)) + 1);
  const object = nounPhraseAt(
    rest,
    until(rest, (token) => !is(token, 'PREP', 'ADV')),
  );
  return {
    subject: identify(subject),
    object: identify(takeUntil(object, (token, index) => index > 0 && is(token, 'NUM'))),
    from: identify(after('from')),
    to: identify(after('to')),
  };
}

/** The speaker has no term, and still has a role. */
function identify(phrase: Token[]): string[] {
  return phrase.length === 1 && isOwner(phrase[0]) ? [OWNER] : termsOf(phrase);
}
