import type { Candidate } from './candidate.js';
import { LIMITS } from './weights.js';

const CONSIDERED = 30;

/** The span that agrees most with all the likely ones, which is right more often than the likeliest alone. */
export function consensus(candidates: Candidate[]): Candidate | undefined {
  const likely = candidates.slice(0, CONSIDERED);
  const top = likely[0]?.score ?? 0;
  const backing = (one: Candidate): number =>
    likely.reduce(
      (sum, other) => sum + Math.exp((other.score - top) / LIMITS.temperature) * overlap(one, other),
      0,
    );
  return likely
    .map((candidate) => ({ candidate, backing: backing(candidate) }))
    .sort((a, b) => b.backing - a.backing)[0]?.candidate;
}

/** One span from each memory that answers nearly as well as the best, or is of the same attribute, without repeats. */
export function several(candidates: Candidate[]): Candidate[] {
  const floor = (candidates[0]?.score ?? 0) - LIMITS.listMargin;
  const near = candidates.filter(({ score }) => score >= floor);
  const attributes = new Set(near.flatMap((one) => attributeOf(one) ?? []));
  const siblings = candidates.filter((one) => attributes.has(attributeOf(one) ?? ''));
  const items = new Set([...near, ...siblings].map(({ sentence }) => sentence.item));
  const chosen: Candidate[] = [];
  for (const item of items) {
    const span = consensus(candidates.filter(({ sentence }) => sentence.item === item));
    const isNew = span?.terms.some((term) => !chosen.some(({ terms }) => terms.includes(term)));
    if (!span || (chosen.length > 0 && !isNew)) continue;
    // "Tea and coffee" takes the place of "tea".
    const shorter = chosen.findIndex(({ terms }) => terms.every((term) => span.terms.includes(term)));
    if (shorter >= 0) chosen[shorter] = span;
    else if (chosen.every((other) => overlap(span, other) < 0.5)) chosen.push(span);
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
