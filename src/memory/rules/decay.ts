import type { Vitality } from '../records/memory.js';
import { DAY_MS } from '../time.js';
import type { Basis, Permanence } from '../vocabulary.js';

/** Half-lives of about 346, 87, 23 and 7 days. */
const DAILY_RATE: Record<Permanence, number> = {
  permanent: 0,
  stable: 0.002,
  standard: 0.008,
  volatile: 0.03,
  ephemeral: 0.1,
};

/** A person's own words count in full; each step away from them counts a little less. */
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
