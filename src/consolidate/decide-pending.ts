import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { loadCandidates, waitingCandidateIds } from '../ledger/staging/read-candidates.js';
import { hasCode, throwIfAborted } from '../memory/errors.js';
import type { LongRunning } from '../memory/progress.js';
import { embedClaims } from '../recall/similar-memories.js';
import type { Workspace } from '../workspace.js';
import { decideCandidate } from './policy/decide-candidate.js';
import type { Tally } from './tally.js';

const CANDIDATES_AT_ONCE = 100;

/** Decides every pending candidate, oldest first. */
export async function decidePending(
  workspace: Workspace,
  tally: Tally,
  { signal }: LongRunning,
): Promise<void> {
  for (;;) {
    const ids = await waitingCandidateIds(workspace, { statuses: ['pending'], limit: CANDIDATES_AT_ONCE });
    if (ids.length === 0) return;
    const candidates = await loadCandidates(workspace, ids);
    const vectors = await embedClaims(
      workspace,
      candidates.map(({ draft }) => draft.claim),
      signal,
    );
    for (const [index, candidate] of candidates.entries()) {
      // SQLite answers without ever leaving the event loop's turn, which would starve timers and requests.
      await yieldToEvents();
      throwIfAborted(signal);
      try {
        tally.count(await decideCandidate(workspace, candidate, { embedded: vectors[index], signal }));
      } catch (error) {
        const erasedMeanwhile = hasCode(error, 'not_found');
        if (!erasedMeanwhile) throw error;
      }
    }
  }
}
