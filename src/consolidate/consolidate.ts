import { asOwner, type Binding, transact } from '../ledger/binding.js';
import { retryBatches } from '../ledger/work/batches.js';
import { acquireLease, type Lease } from '../ledger/work/lease.js';
import { hasEpisodesDue, lastQueuedEpisode } from '../ledger/work/queue.js';
import { hasCode } from '../memory/errors.js';
import type { LongRunning } from '../memory/reports/progress.js';
import type { ConsolidationReport } from '../memory/reports/status.js';
import type { Workspace } from '../workspace.js';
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
      // This worker stalled and lost the lease to another. It queues again, so that the call still ends with the work
      // done.
      if (!hasCode(error, 'lease_lost')) throw error;
    }
  }
}

/**
 * Waits for the subject's lease. On a busy subject other workers may win it every time. So the wait also ends, with no
 * lease, once the episodes up to `lastEpisodeId` have been read and the worker that read them has released it.
 */
function awaitTurn(
  binding: Binding,
  lastEpisodeId: string,
  signal?: AbortSignal,
): Promise<Lease | undefined> {
  let lastReader: string | null = null;
  return acquireLease(binding, signal, async () => {
    const isRead = !(await hasEpisodesDue(binding, lastEpisodeId));
    const holder = await readHolder(binding);
    if (isRead && lastReader !== null && holder !== null && holder !== lastReader) return true;
    if (isRead) lastReader ??= holder;
    return false;
  });
}

async function readHolder({ database, subject }: Binding): Promise<string | null> {
  const work = await database
    .selectFrom('work')
    .select('leaseToken')
    .where('subject', '=', subject)
    .executeTakeFirst();
  return work?.leaseToken ?? null;
}
