import type { Maturity, Memory, Vitality } from '../records/memory.js';
import { DAY_MS } from '../time.js';
import type { Basis, Kind, Permanence } from '../vocabulary.js';

/** Half-lives of about 346, 87, 23 and 7 days. */
const DAILY_RATE: Record<Permanence, number> = {
  permanent: 0,
  stable: 0.002,
  standard: 0.008,
  volatile: 0.03,
  ephemeral: 0.1,
};

/** Initial confidence by basis. It is highest for a person's own words. */
const CONFIDENCE: Record<Basis, number> = {
  stated: 1,
  imported: 0.9,
  observed: 0.9,
  reported: 0.8,
  derived: 0.8,
};

const FADING_BELOW = 0.2;
const DORMANT_BELOW = 0.05;

export function strengthOf(basis: Basis, permanence: Permanence, confirmedMs: number, nowMs: number): number {
  const days = Math.max(0, nowMs - confirmedMs) / DAY_MS;
  return CONFIDENCE[basis] * Math.exp(-DAILY_RATE[permanence] * days);
}

export function vitalityOf(strength: number): Vitality {
  if (strength < DORMANT_BELOW) return 'dormant';
  return strength < FADING_BELOW ? 'fading' : 'fresh';
}

/**
 * Instructions for the agent rank first, then facts about the person. Events rank last, since recall finds them when
 * needed.
 */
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

/** Added to importance, so that an importance of 0 still has a finite logarithm. */
const IMPORTANCE_OFFSET = 0.2;

/**
 * Prominence is log(weight × strength), and the rank is the prominence extrapolated back to 1970. Memories of one
 * permanence decay at the same rate, so their order never changes and the rank can be indexed.
 */
export function rankOf({ kind, importance, basis, permanence, lastConfirmedAt }: Memory): number {
  const weight = KIND_WEIGHT[kind] * (IMPORTANCE_OFFSET + importance);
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

/** Following a bad rule costs more than missing a good one. */
const HARM_WEIGHT = 4;

export function maturityOf(rule: { helpful: number; harmful: number; ageDays: number }): Maturity {
  const { helpful, harmful, ageDays } = rule;
  const effectiveness = helpful === 0 ? 0 : helpful / (helpful + HARM_WEIGHT * harmful);
  if (harmful >= 3 && effectiveness < 0.3) return 'anti_pattern';
  if (helpful >= 15 && effectiveness >= 0.8 && ageDays >= 30) return 'proven';
  return helpful >= 5 && effectiveness >= 0.6 ? 'established' : 'candidate';
}
