import type { Memory } from '../records/memory.js';
import { DAY_MS } from '../time.js';
import type { Kind, Permanence } from '../vocabulary.js';
import { strengthOf } from './decay.js';

/** What tells an agent how to act comes first, then who the person is. Events are better recalled on demand. */
const KIND_WEIGHT: Record<Kind, number> = {
  constraint: 1.5,
  rule: 1.4,
  preference: 1.2,
  decision: 1.1,
  lesson: 1.1,
  fact: 1,
  relation: 1,
  insight: 1,
  open_question: 0.9,
  working_assumption: 0.9,
  summary: 0.6,
  event: 0.5,
};

/** Keeps a memory of no importance in the order, below the others. */
const LEAST_IMPORTANCE = 0.2;

/**
 * Prominence is the logarithm of weight × strength. Memories of one permanence decay at one rate, so time never
 * changes their order, and an index can hold it. The rank is the prominence traced back to 1970.
 */
export function rankOf({ kind, importance, basis, permanence, lastConfirmedAt }: Memory): number {
  const weight = KIND_WEIGHT[kind] * (LEAST_IMPORTANCE + importance);
  return (
    Math.log(weight * strengthOf(basis, permanence, 0, 0)) + lossBy(Date.parse(lastConfirmedAt), permanence)
  );
}

export function prominenceAt(
  nowMs: number,
  { rank, permanence }: { rank: number; permanence: Permanence },
): number {
  return rank - lossBy(nowMs, permanence);
}

function lossBy(ms: number, permanence: Permanence): number {
  const dailyLoss = -Math.log(strengthOf('stated', permanence, 0, DAY_MS));
  return (dailyLoss * ms) / DAY_MS;
}
