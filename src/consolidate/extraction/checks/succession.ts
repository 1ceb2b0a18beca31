import type { NewCandidate } from '../../../memory/records/candidate.js';
import { type Draft, nameKey } from '../../../memory/records/statement.js';
import { type ExtractionInput, type KnownMemory, typeOfMemory } from '../input.js';
import { mentions, NEGATIVE } from './wording.js';

/**
 * Gives the ids of the shown memories that an item replaces, and its draft, marked as a change if it corrects an
 * earlier item of the batch. `replaces` is the id that the reply gave. An unknown one is ignored, since the item may
 * still be right.
 */
export function succession(
  input: ExtractionInput,
  draft: Draft,
  replaces = '',
): { follows: string[]; marked: Draft } {
  const named = input.memories.get(replaces);
  const isReplaceable = named && typeOfMemory(named.statement, input.registry) !== 'event';
  return {
    follows: [...new Set([...(isReplaceable ? [named.id] : []), ...replacedBy(input, draft)])],
    marked: input.passages.has(replaces) ? { ...draft, marksChange: true } : draft,
  };
}

/** Adjusts a reply's candidates in the light of each other. */
export function withinBatch(candidates: NewCandidate[], { registry }: ExtractionInput): NewCandidate[] {
  const rivalsOf = ({ draft }: NewCandidate): NewCandidate[] =>
    candidates.filter(
      ({ draft: other }) =>
        other.entity === draft.entity && other.predicate === draft.predicate && other.claim !== draft.claim,
    );
  // If only one such relation can hold, a new one ends the old. An item that only says so is dropped, or it might
  // replace the new one.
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
  // If a change has exactly one earlier value under an unregistered predicate, that predicate takes one value.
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
 * The shown memories that a new statement replaces, judged by values alone, so in any language: another value of a
 * single-valued attribute, or the same value with the opposite negation.
 */
function replacedBy(input: ExtractionInput, draft: Draft): string[] {
  const { value } = draft;
  if (value === undefined) return [];
  const takesOne = (input.registry(draft.predicate) ?? draft).cardinality === 'one';
  return sameAttribute(input, draft)
    .filter(({ statement: old }) => {
      if (old.value === undefined) return false;
      // "Porto" and "the old town of Porto" are one value, told more or less exactly.
      if (isSameValue(old.value, value)) return isDenial(old) !== isDenial(draft);
      return takesOne && !isDenial(draft);
    })
    .map(({ id }) => id);
}

/** The id of the shown memory that already records this relation. */
export function repeatedRelation(input: ExtractionInput, draft: Draft): string | undefined {
  return sameAttribute(input, draft).find(
    ({ statement: old }) =>
      old.objectEntity !== undefined &&
      nameKey(old.objectEntity) === nameKey(draft.objectEntity ?? '') &&
      isDenial(old) === isDenial(draft),
  )?.id;
}

/** Whether the wording implies that the attribute has one value, as "my favourite colour is …" does. */
export function readsAsOnlyValue({ predicate = '' }: Draft, said: string): boolean {
  const things = said.matchAll(/(?:\b(?:my|our|the)|['’]s) ([\p{L} -]{1,60}?) is\b/giu);
  return [...things].some(([, thing = '']) => mentions(thing, predicate));
}

function sameAttribute(
  { memories, registry }: ExtractionInput,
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

/** A relation has a field that says whether it has ended. For a fact, only the wording shows a negation. */
function isDenial({ kind, negated, claim }: Draft): boolean {
  return negated === true || (kind !== 'relation' && NEGATIVE.test(claim));
}

function isSameValue(a: string, b: string): boolean {
  return hasPhrase(a, b) || hasPhrase(b, a);
}

function hasPhrase(text: string, value: string): boolean {
  const words = (phrase: string): string =>
    ` ${nameKey(phrase)
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
      .trim()} `;
  return words(text).includes(words(value));
}
