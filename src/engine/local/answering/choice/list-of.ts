import type { Candidate } from '../candidates/candidate.js';
import { LIMITS } from '../weights.js';

/** Spans that share this much of their terms are one item. */
const SAME_ITEM = 0.5;

/** Of candidates that come best first, one from each memory that answers nearly as well as the best, or is of the same attribute. */
export function listOf(candidates: Candidate[]): Candidate[] {
  const floor = (candidates[0]?.score ?? 0) - LIMITS.listMargin;
  const near = candidates.filter(({ score }) => score >= floor);
  const attributes = new Set(near.flatMap((one) => attributeOf(one) ?? []));
  const siblings = candidates.filter((one) => attributes.has(attributeOf(one) ?? ''));
  const items = new Set([...near, ...siblings].map(({ sentence }) => sentence.item));
  const chosen: Candidate[] = [];
  for (const item of items) {
    const span = candidates.find(({ sentence }) => sentence.item === item);
    const isNew = span?.terms.some((term) => !chosen.some(({ terms }) => terms.includes(term)));
    if (!span || (chosen.length > 0 && !isNew)) continue;
    // "Tea and coffee" takes the place of "tea".
    const shorter = chosen.findIndex(({ terms }) => terms.every((term) => span.terms.includes(term)));
    if (shorter >= 0) chosen[shorter] = span;
    else if (chosen.every((other) => overlap(span, other) < SAME_ITEM)) chosen.push(span);
  }
  return chosen.slice(0, LIMITS.listLength);
}

function attributeOf({ sentence: { item } }: Candidate): string | undefined {
  const { entity = '', predicate } = item.statement ?? {};
  return predicate && !item.outdated ? `${entity}\n${predicate}` : undefined;
}

function overlap(a: Candidate, b: Candidate): number {
  if (a.text === b.text) return 1;
  const shared = a.terms.filter((term) => b.terms.includes(term)).length;
  return Math.min(1, (2 * shared) / (a.terms.length + b.terms.length || 1));
}
