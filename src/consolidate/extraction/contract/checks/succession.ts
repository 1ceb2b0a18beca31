import { type Draft, nameKey } from '../../../../memory/records/statement.js';
import type { Briefing, KnownMemory } from '../briefing.js';
import { NEGATIVE, names } from './wording.js';

/**
 * The shown memories whose place a new statement takes. Once it is known how many values an attribute takes, this
 * follows from the values alone, in any language: another value where only one can hold, or the same one denied.
 */
export function replacedBy(briefing: Briefing, draft: Draft): string[] {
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

/** The shown memory that already records this tie, since the step for relations is not told what is stored. */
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
  { entity, predicate, cardinality }: Draft,
): KnownMemory[] {
  const registered = registry(predicate);
  const isAttribute = registered
    ? !registered.temporal && registered.edge !== 'narrative'
    : cardinality === 'one';
  if (!entity || !isAttribute) return [];
  return [...memories.values()].filter(
    ({ statement }) =>
      statement.predicate === (registered?.name ?? predicate) &&
      nameKey(statement.entity ?? '') === nameKey(entity),
  );
}

/** The step for relations says outright whether a tie has ended. A fact shows it only in its words. */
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
