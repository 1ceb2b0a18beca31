import { hasModal, hasVerb, tenseOf, verbOf, withMainVerb } from '../../../../english/clause.js';
import { baseOf, hasForm } from '../../../../english/inflect.js';
import { is, says, supplied, wording } from '../../../../english/token.js';
import { CHANGING, DECIDING } from '../../../../english/vocabulary/verbs.js';
import type { PlainClause } from './plain-clause.js';

/** "Decided to use X", "used to use X" and "started using X" are all about using X. */
export function fromVerbChain(clause: PlainClause): PlainClause | undefined {
  const { verbs, rest } = clause;
  if (hasVerb(clause, 'end') && says(rest[0], 'up') && hasForm(rest[1], 'ing'))
    return fromVerbChain({ ...clause, verbs: [supplied('finished', 'VERB')], rest: rest.slice(1) });

  const hasTo = says(rest[0], 'to');
  const [next, ...after] = rest.slice(hasTo ? 1 : 0);
  const isVerb = hasTo
    ? is(next, 'VERB', 'AUX') || says(next, 'like love')
    : hasForm(next, 'ing') && !is(next, 'NAME');
  const isYetToCome =
    tenseOf(clause) === 'future' || hasForm(verbs.at(-1), 'ing') || hasModal(clause, 'might may should');
  if (!next || !isVerb || isYetToCome) return undefined;

  const lifted = { ...withMainVerb(clause, { ...next, tag: 'VERB' }), rest: after };
  const stops = hasTo ? wording(verbs) === 'used' : hasVerb(clause, 'stop quit');
  if (stops) return { ...lifted, ended: true };
  if (hasVerb(clause, 'start begin') || (hasVerb(clause, 'finish') && CHANGING.has(baseOf(next.word))))
    return { ...lifted, begun: true };
  if (DECIDING.has(verbOf(clause))) return { ...lifted, decided: true };
  return hasVerb(clause, 'have keep continue') ? lifted : undefined;
}
