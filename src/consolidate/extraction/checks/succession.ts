import type { NewCandidate } from '../../../memory/records/candidate.js';
import { type Draft, nameKey } from '../../../memory/records/statement.js';
import { type Briefing, type KnownMemory, typeOfMemory } from '../briefing.js';
import { NEGATIVE, names } from './wording.js';

/**
 * The shown memories whose place an item takes, and its draft, marked as a change if it corrects an earlier item of the
 * batch. `replaces` is the reply's own word on that. An id that names nothing is passed over, since the item may be right.
 */
export function succession(
  briefing: Briefing,
  draft: Draft,
  replaces = '',
): { follows: string[]; marked: Draft } {
  const named = briefing.memories.get(replaces);
  const isReplaceable = named && typeOfMemory(named.statement, briefing.registry) !== 'event';
  return {
    follows: [...new Set([...(isReplaceable ? [named.id] : []), ...replacedBy(briefing, draft)])],
    marked: briefing.passages.has(replaces) ? { ...draft, marksChange: true } : draft,
  };
}

/** What follows from a reply's items taken together. */
export function withinBatch(candidates: NewCandidate[], { registry }: Briefing): NewCandidate[] {
  const rivalsOf = ({ draft }: NewCandidate): NewCandidate[] =>
    candidates.filter(
      ({ draft: other }) =>
        other.entity === draft.entity && other.predicate === draft.predicate && other.claim !== draft.claim,
    );
  // Where only one tie can hold, a new one says that the old has ended. The ending must not then outlast it.
  const isImplied = (candidate: NewCandidate): boolean => {
    const { kind, negated, predicate, value } = candidate.draft;
    const succeeds = ({ draft, hold }: NewCandidate): boolean =>
      !draft.negated && !hold && draft.value !== value;
    return (
      kind === 'relation' &&
      negated === true &&
      registry(predicate)?.cardinality === 'one' &&
      rivalsOf(candidate).some(succeeds)
    );
  };
  // A change with a single earlier value under a predicate of the model's own can mean no other.
  const takesOne = (candidate: NewCandidate): boolean => {
    const { marksChange, predicate, cardinality } = candidate.draft;
    return (
      Boolean(marksChange && predicate && !cardinality && !registry(predicate)) &&
      rivalsOf(candidate).length === 1
    );
  };
  return candidates
    .filter((candidate) => !isImplied(candidate))
    .map((candidate) =>
      takesOne(candidate) ? { ...candidate, draft: { ...candidate.draft, cardinality: 'one' } } : candidate,
    );
}

/**
 * The shown memories whose place a new statement takes. Once it is known how many values an attribute takes, this
 * follows from the values alone, in any language: another value where only one can hold, or the same one denied.
 */
function replacedBy(briefing: Briefing, draft: Draft): string[] {
  const { value } = draft;
  if (value === undefined) return [];
  const takesOne = (briefing.registry(draft.predicate) ?? draft).cardinality === 'one';
  return sameAttribute(briefing, draft)
    .filter(({ statement: old }) => {
      if (old.value === undefined) return false;
      // "Porto" and "the old town of Porto" are one value, told more or less exactly.
      if (overlap(old.value, value)) return isDenial(old) !== isDenial(draft);
      return takesOne && !isDenial(draft);
    })
    .map(({ id }) => id);
}

/** The shown memory that already records this tie. */
export function repeatedTie(briefing: Briefing, draft: Draft): string | undefined {
  return sameAttribute(briefing, draft).find(
    ({ statement: old }) =>
      old.objectEntity !== undefined &&
      nameKey(old.objectEntity) === nameKey(draft.objectEntity ?? '') &&
      isDenial(old) === isDenial(draft),
  )?.id;
}

/** The words give the attribute as a definite thing: "my favourite colour is …". */
export function readsAsOnlyValue({ predicate = '' }: Draft, said: string): boolean {
  const things = said.matchAll(/(?:\b(?:my|our|the)|['’]s) ([\p{L} -]{1,60}?) is\b/giu);
  return [...things].some(([, thing = '']) => names(thing, predicate));
}

function sameAttribute(
  { memories, registry }: Briefing,
  { kind, entity, predicate, cardinality }: Draft,
): KnownMemory[] {
  const registered = registry(predicate);
  const isAttribute = registered
    ? !registered.temporal && registered.edge !== 'narrative'
    : cardinality === 'one' || kind === 'relation';
  if (!entity || !isAttribute) return [];
  return [...memories.values()].filter(
    ({ statement }) =>
      statement.predicate === (registered?.name ?? predicate) &&
      nameKey(statement.entity ?? '') === nameKey(entity),
  );
}

/** A reply says outright whether a tie has ended. A fact shows it only in its words. */
function isDenial({ kind, negated, claim }: Draft): boolean {
  return negated === true || (kind !== 'relation' && NEGATIVE.test(claim));
}

function overlap(a: string, b: string): boolean {
  return holds(a, b) || holds(b, a);
}

function holds(text: string, value: string): boolean {
  const words = (phrase: string): string =>
    ` ${nameKey(phrase)
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
      .trim()} `;
  return words(text).includes(words(value));
}
