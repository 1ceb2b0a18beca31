import { type Binding, transact } from '../binding.js';
import { appendToFeed } from '../feed/write-feed.js';
import { loadCandidates } from './read-candidates.js';

/** Leaves a candidate unresolved and out of later batches: `held` for a person, or `stale` until it is reread. */
export function setAside(
  binding: Binding,
  candidateId: string,
  status: 'held' | 'stale',
  reason: string,
): Promise<void> {
  return transact(binding, async (binding) => {
    const { database, subject } = binding;
    const [candidate] = status === 'held' ? await loadCandidates(binding, [candidateId]) : [];
    if (candidate?.status === 'pending' || candidate?.status === 'stale')
      await appendToFeed(binding, [{ type: 'held', scope: candidate.scope, candidateId }]);
    await database
      .updateTable('pendingCandidates')
      .set({ status, reason })
      .where('subject', '=', subject)
      .where('candidateId', '=', candidateId)
      .execute();
  });
}
