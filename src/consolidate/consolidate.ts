import { asOwner, transact } from '../ledger/binding.js';
import { retryBatches } from '../ledger/work/batches.js';
import { lastQueuedEpisode } from '../ledger/work/queue.js';
import { hasCode } from '../memory/errors.js';
import type { LongRunning } from '../memory/reports/progress.js';
import type { ConsolidationReport } from '../memory/reports/status.js';
import type { Workspace } from '../workspace.js';
import { awaitTurn } from './await-turn.js';
import { Tally } from './tally.js';
import { workTurn } from './work-turn.js';

export interface ConsolidateOptions extends LongRunning {
  /** Tries failed and parked batches, and failed surfaces, again now. */
  retry?: boolean;
  /** Leaves new messages unread while they wait for a fuller batch. */
  batched?: boolean;
}

/** Does the work that a subject has pending now. What arrives later is left, so it ends however busy the subject is. */
export async function consolidate(
  scoped: Workspace,
  options: ConsolidateOptions = {},
): Promise<ConsolidationReport> {
  const workspace = asOwner(scoped);
  if (options.retry) await transact(workspace, retryBatches);
  const lastEpisodeId = await lastQueuedEpisode(workspace);
  const tally = new Tally();
  for (;;) {
    const lease = await awaitTurn(workspace, lastEpisodeId, options.signal);
    try {
      return await workTurn(workspace, { ...options, lease, lastEpisodeId, tally });
    } catch (error) {
      // It stalled, and another worker took over. The work is still to be seen through.
      if (!hasCode(error, 'lease_lost')) throw error;
    }
  }
}
