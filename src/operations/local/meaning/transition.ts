import { type Clause, isPassive, tenseOf, verbOf } from '../english/clause.js';
import { endOfNounPhrase } from '../english/noun-phrase.js';
import { is, says, type Token, trimPunctuation, until } from '../english/token.js';
import { CHANGING } from '../vocabulary/verbs.js';
import { measuresOf } from './measures.js';

/** A clause's account of one value giving way to another. */
export interface Transition {
  /** The clause's complement without the old value. */
  rest: Token[];
  former: Token[];
  /** Set when the verb itself tells of the change: what changed, and into what. */
  changed?: { object: Token[]; target: Token[] };
}

function endOfValue(tokens: Token[], from: number): number {
  return Math.max(from + 1, endOfNounPhrase(tokens, from));
}

/** Takes out "instead of X", ", not X" and the like. */
function withoutRejected(clause: Clause): Transition {
  const { rest } = clause;
  const prefers =
    /^(?:prefer|choose|pick)$/.test(verbOf(clause)) || clause.verbs.some((token) => says(token, 'rather'));
  const at = until(rest, (token, index) => {
    if (says(token, 'instead rather')) return says(rest[index + 1], 'of than');
    if (says(token, 'over than') || (says(token, 'to') && !is(rest[index + 1], 'VERB', 'AUX')))
      return prefers && index > 0;
    return (
      is(token, 'NOT') &&
      index > 0 &&
      is(rest[index - 1], 'PUNCT', 'CONJ', 'NOUN', 'NAME', 'NUM', 'DATE') &&
      !is(rest[index + 1], 'VERB')
    );
  });
  if (at === rest.length) return { rest, former: [] };
  const from = until(rest, (token) => !is(token, 'PREP'), at + 1);
  const end = endOfValue(rest, from);
  return { rest: [...trimPunctuation(rest.slice(0, at)), ...rest.slice(end)], former: rest.slice(from, end) };
}

export function transitionOf(clause: Clause): Transition {
  const plain = withoutRejected(clause);
  const way = CHANGING.get(verbOf(clause));
  const habitual =
    tenseOf(clause) === 'present' &&
    clause.verbs.length === 1 &&
    is(clause.subject[0], 'NOUN', 'DET', 'NAME') &&
    /s$/.test(clause.verbs[0]?.word ?? '');
  if (!way || habitual) return plain;

  let { rest, former } = plain;
  const from = until(rest, (token) => says(token, 'from') || (says(token, 'off') && way === 'to'));
  if (from < rest.length - 1 && !says(rest[from + 1], 'now')) {
    const end = endOfValue(rest, says(rest[from + 1], 'of') ? from + 2 : from + 1);
    former = rest.slice(from + 1, end);
    rest = [...rest.slice(0, from), ...rest.slice(end)];
  }
  const link = until(rest, (token) =>
    says(
      token,
      way === 'for' ? 'for with by to' : verbOf(clause) === 'rewrite' ? 'in' : 'to into onto until',
    ),
  );
  const object = rest.slice(0, link).filter((token) => !is(token, 'ADV', 'PREP', 'DATE'));
  const target = rest.slice(link + 1, endOfValue(rest, link + 1));
  if (target.length === 0 || is(target[0], 'VERB', 'PRON'))
    return way === 'to' && former.length > 0 ? { rest, former } : plain;
  if (
    way === 'amount' &&
    (measuresOf(target).length === 0 ||
      (verbOf(clause) === 'go' && !says(rest[0], 'up down') && former.length === 0))
  )
    return plain;
  if (way !== 'for') return { rest, former, changed: { object, target } };
  if (is(target[0], 'NUM', 'DATE')) return plain;
  return {
    rest: rest.slice(link),
    former: isPassive(clause) ? clause.subject : object,
    changed: { object: [], target },
  };
}
