import { type Registry, seedPredicates } from '../records/predicate.js';
import { CORRECTION_TAG, type Draft, nameKey, type Statement, withoutValue } from '../records/statement.js';
import { isHedged } from '../text/modality.js';
import { contentStems } from '../text/spans.js';
import { UNNAMED_USER } from '../vocabulary.js';

// Rules that compare two claims by their structure. They override a model's reading of the words.

/** How a later claim relates to an earlier one. */
export interface Comparison {
  verdict: 'contradicts' | 'supersedes' | 'duplicate' | 'consistent';
  confidence: number;
}

const SINGLE_VALUED = new Set(
  seedPredicates.filter(({ cardinality }) => cardinality === 'one').map(({ name }) => name),
);

/**
 * Two values of these predicates can both be true: one place may lie inside another, and a job may have two names. Both
 * are kept if the comparer calls them consistent with at least this confidence.
 */
const MIN_OVERLAP_CONFIDENCE = 0.85;
const OVERLAPPING = new Set(['lives_in', 'occupation', 'name']);

const ADDITIONAL = /\b(?:also|too|as well|second|part-time|on the side)\b/;

/** Corrects a model's comparison with the cardinality that the predicate registry gives. */
export function byRegistry(
  comparison: Comparison,
  earlier: Draft,
  later: Draft,
  registry: Registry,
): Comparison {
  const { verdict, confidence } = comparison;
  if (verdict !== 'duplicate' && differOnlyInValue(earlier, later))
    return { verdict: 'supersedes', confidence: 1 };
  // For an unregistered predicate, use the cardinality that extraction inferred from the wording.
  const isOneMore =
    later.cardinality === 'many' &&
    later.predicate === earlier.predicate &&
    !later.marksChange &&
    !later.negated;
  if (isOneMore && verdict !== 'duplicate' && !registry(later.predicate))
    return { verdict: 'consistent', confidence: 1 };
  const predicate = registry(later.predicate);
  const [entities, values] = (['entity', 'value'] as const).map((part) =>
    [earlier, later].map((statement) => nameKey(statement[part] ?? '')),
  ) as [[string, string], [string, string]];
  if (!predicate || predicate !== registry(earlier.predicate) || !entities[0] || !entities[1])
    return comparison;
  if (entities[0] !== entities[1])
    return predicate.edge ? comparison : { verdict: 'consistent', confidence: 1 };
  const differ = !values[0].includes(values[1]) && !values[1].includes(values[0]);
  if (!differ || earlier.negated || later.negated || verdict === 'duplicate') return comparison;

  if (predicate.cardinality === 'many')
    return later.marksChange || predicate.name === 'preference'
      ? comparison
      : { verdict: 'consistent', confidence: 1 };
  const mayOverlap =
    OVERLAPPING.has(predicate.name) &&
    verdict === 'consistent' &&
    confidence >= MIN_OVERLAP_CONFIDENCE &&
    !later.marksChange;
  if (SINGLE_VALUED.has(predicate.name) && (mayOverlap || ADDITIONAL.test(later.claim))) return comparison;
  return { verdict: isHedged(later.claim) ? 'contradicts' : 'supersedes', confidence };
}

/** Whether two claims have the same words but for their value, such as a date. */
function differOnlyInValue(earlier: Draft, later: Draft): boolean {
  const [was, now] = [earlier, later].map(({ claim, value, predicate, cardinality }) =>
    value && !predicate && cardinality === 'one' ? withoutValue(claim, value) : undefined,
  );
  return was !== undefined && was === now && nameKey(earlier.value ?? '') !== nameKey(later.value ?? '');
}

/**
 * Whether two claims can't be duplicates: they are events on different days, or one is a dated event and the other is
 * no event.
 */
export function isAnotherOccasion(a: Draft, b: Draft): boolean {
  const [first, second] = [a, b].map(dayOfEvent);
  if (first && second) return first !== second && a.precision === b.precision;
  return Boolean(first ?? second) && (a.kind !== 'event' || b.kind !== 'event');
}

/** Whether both claims are dated events, which don't supersede each other unless the later one is a correction. */
export function areBothEvents(earlier: Draft, later: Draft): boolean {
  return (
    Boolean(dayOfEvent(earlier) && dayOfEvent(later)) &&
    !later.marksChange &&
    !later.tags?.includes(CORRECTION_TAG)
  );
}

function dayOfEvent({ kind, validAt }: Draft): string | undefined {
  return kind === 'event' ? validAt?.slice(0, 10) : undefined;
}

/** Whether two claims are each about their own, different speaker, and neither names the other. */
export function areAboutDifferentSpeakers(...told: [SpokenClaim, SpokenClaim]): boolean {
  const [a, b] = told.map(({ speaker = UNNAMED_USER, statement: { entity = '', claim } }) => ({
    name: nameKey(entity) === nameKey(speaker) ? nameKey(speaker) : undefined,
    words: nameKey(claim),
  }));
  return Boolean(
    a?.name && b?.name && a.name !== b.name && !a.words.includes(b.name) && !b.words.includes(a.name),
  );
}

interface SpokenClaim {
  speaker?: string;
  statement: Draft;
}

/** Whether a reworded claim keeps every word that the original shared with `other`. */
export function staysOnTopic(before: string, after: string, other: string): boolean {
  const [kept, theirs] = [contentStems(after), contentStems(other)];
  return [...contentStems(before)].every((stem) => kept.has(stem) || !theirs.has(stem));
}

/** Whether a new claim keeps all of a statement's words except its value, and so is about the same attribute. */
export function changesOnlyValue({ claim, value = '' }: Statement, after: string): boolean {
  const [kept, ofValue] = [contentStems(after), contentStems(value)];
  return [...contentStems(claim)].every((stem) => kept.has(stem) || ofValue.has(stem));
}
