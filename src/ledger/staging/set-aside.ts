import type { Binding } from '../binding.js';
import { type UnitOfWork, withUnit } from '../unit-of-work.js';

/** Leaves a candidate unresolved and out of later batches: `held` for a person, or `stale` until it is reread. */
export function setAside(
  binding: Binding,
  candidateId: string,
  status: 'held' | 'stale',
  reason: string,
): Promise<void> {
  return withUnit(binding, (unit) => setAsideInUnit(unit, candidateId, status, reason));
}

export async function setAsideInUnit(
  unit: UnitOfWork,
  candidateId: string,
  status: 'held' | 'stale',
  reason: string,
): Promise<void> {
  const candidate = await unit.candidates.get(candidateId);
  if (!candidate || candidate.status === 'resolved') return;
  if (status === 'held' && candidate.status !== 'held')
    unit.appendToFeed({ type: 'held', scope: candidate.scope, candidateId });
  unit.setStatus(candidate, status, reason);
}
