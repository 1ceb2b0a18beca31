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
      // It stalled, and another worker took over. The work is still to be seen through.
      if (!hasCode(error, 'lease_lost')) throw error;
    }
  }
}

/**
 * Waits for the subject's lease. On a busy subject others may win it every time, so the wait also ends, with no
 * lease, once they have read the episodes up to this one and the turn that did so is over.
 */
function awaitTurn(
  binding: Binding,
  lastEpisodeId: string,
  signal?: AbortSignal,
): Promise<Lease | undefined> {
  let finisher: string | null = null;
  return acquireLease(binding, signal, async () => {
    const isRead = !(await hasEpisodesDue(binding, lastEpisodeId));
    const holder = await readHolder(binding);
    if (isRead && finisher !== null && holder !== null && holder !== finisher) return true;
    if (isRead) finisher ??= holder;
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
