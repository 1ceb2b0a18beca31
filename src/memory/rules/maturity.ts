import type { Maturity } from '../records/memory.js';

/** Following a bad rule costs more than missing a good one. */
const HARM_WEIGHT = 4;

export function maturityOf(rule: { helpful: number; harmful: number; ageDays: number }): Maturity {
  const { helpful, harmful, ageDays } = rule;
  const effectiveness = helpful === 0 ? 0 : helpful / (helpful + HARM_WEIGHT * harmful);
  if (harmful >= 3 && effectiveness < 0.3) return 'anti_pattern';
  if (helpful >= 15 && effectiveness >= 0.8 && ageDays >= 30) return 'proven';
  return helpful >= 5 && effectiveness >= 0.6 ? 'established' : 'candidate';
}
