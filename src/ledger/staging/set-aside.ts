import { type Binding, transact } from '../binding.js';

/** Leaves a candidate unresolved and out of later batches: `held` for a person, or `stale` until it is reread. */
export function setAside(
  binding: Binding,
  candidateId: string,
  status: 'held' | 'stale',
  reason: string,
): Promise<void> {
  return transact(binding, async ({ database, subject }) => {
    await database
      .updateTable('pendingCandidates')
      .set({ status, reason })
      .where('subject', '=', subject)
      .where('candidateId', '=', candidateId)
      .execute();
  });
}
