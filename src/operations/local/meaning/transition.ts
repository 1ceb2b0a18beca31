import { type Clause, isPassive, tenseOf, verbOf } from '../english/clause.js';
import { endOfNounPhrase, isNameLike } from '../english/noun-phrase.js';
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

const LINKS: Record<string, string> = { rewrite: 'in', reschedule: 'to for', postpone: 'to until till' };

function endOfValue(tokens: Token[], from: number): number {
  return Math.max(from + 1, endOfNounPhrase(tokens, from));
}

/** Takes out "instead of X", ", not X" and the like. */
function withoutRejected(clause: Clause): Transition {
  const { rest } = clause;
  const prefers =
    /^(?:prefer|choose|pick)$/.test(verbOf(clause)) || clause.verbs.some((token) => says(token, 'rather'));
  const at = until(rest, (token, index) => {
    if (says(token, 'replacing')) return index > 0;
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

/** Any verb tells of a change when it goes "over to" a name, or "up to" or "down to" an amount. */
function wayByParticle(clause: Clause): 'to' | 'amount' | undefined {
  const tokens = [...clause.verbs, ...clause.rest];
  const at = tokens.findIndex(
    (token, index) => says(token, 'over up down back forward') && says(tokens[index + 1], 'to'),
  );
  if (at < 0) return undefined;
  const happened = /^(?:past|perfect)$/.test(tenseOf(clause));
  if (says(tokens[at], 'over'))
    return happened && tokens.slice(at + 2, at + 4).some(isNameLike) ? 'to' : undefined;
  return happened ||
    (verbOf(clause) === 'be' && (says(tokens[at], 'down') || tokens.some((token) => says(token, 'now'))))
    ? 'amount'
    : undefined;
}

/** How the clause's verb names a new value, if it tells of a change. */
export function wayOf(clause: Clause): 'to' | 'amount' | 'for' | undefined {
  return CHANGING.get(verbOf(clause)) ?? wayByParticle(clause);
}

export function transitionOf(clause: Clause): Transition {
  const plain = withoutRejected(clause);
  const way = wayOf(clause);
  const isOver = wayByParticle(clause) === 'to';
  const habitual =
    tenseOf(clause) === 'present' &&
    clause.verbs.length === 1 &&
    is(clause.subject[0], 'NOUN', 'DET', 'NAME') &&
    /s$/.test(clause.verbs[0]?.word ?? '');
  if (!way || (habitual && verbOf(clause) !== 'be')) return plain;

  let { rest, former } = plain;
  const from = until(rest, (token) => says(token, 'from') || (says(token, 'off') && way === 'to'));
  if (from < rest.length - 1 && !says(rest[from + 1], 'now')) {
    const end = endOfValue(rest, says(rest[from + 1], 'of') ? from + 2 : from + 1);
    former = rest.slice(from + 1, end);
    rest = [...rest.slice(0, from), ...rest.slice(end)];
  }
  const link = until(rest, (token) =>
    says(token, way === 'for' ? 'for with by to' : (LINKS[verbOf(clause)] ?? 'to into onto until')),
  );
  const object = rest.slice(0, link).filter((token) => !is(token, 'ADV', 'PREP', 'DATE', 'PRON'));
  const target = rest.slice(link + 1, endOfValue(rest, link + 1));
  if (target.length === 0 || is(target[0], 'VERB', 'PRON'))
    return way === 'to' && former.length > 0 ? { rest, former } : plain;
  if (
    way === 'amount' &&
    !isOver &&
    (measuresOf(target).length === 0 ||
      (verbOf(clause) === 'go' &&
        !says(rest[0], 'up down') &&
        former.length === 0 &&
        !says(clause.subject.at(-1), 'team')))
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
