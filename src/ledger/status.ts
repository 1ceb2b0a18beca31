import type { FailedBatch, Status } from '../memory/reports/status.js';
import { toIso } from '../memory/time.js';
import type { BatchRow } from '../storage/tables.js';
import type { Binding } from './binding.js';
import { selectFrom } from './queries.js';
import { readCurrentTotals } from './totals.js';
import { listFailedBatches } from './work/batches.js';
import { countPendingEpisodes } from './work/queue.js';

/** What a subject holds and what waits, across all of its scopes. */
export async function readStatus(binding: Binding): Promise<Status> {
  const totals = await readCurrentTotals(binding, ['episodes', 'memories']);
  const current = (kind: string): number =>
    totals.reduce((sum, { counted, current }) => (counted === kind ? sum + current : sum), 0);
  const waiting = await selectFrom(binding, 'pendingCandidates')
    .select(({ fn }) => [
      fn.countAll<number>().filterWhere('status', '=', 'pending').as('pendingCandidates'),
      fn.countAll<number>().filterWhere('status', '!=', 'pending').as('heldCandidates'),
    ])
    .executeTakeFirstOrThrow();
  const pause = await selectFrom(binding, 'work')
    .select('pausedBy')
    .where('dueAt', 'is not', null)
    .executeTakeFirst();

  return {
    episodes: current('episodes'),
    memories: current('memories'),
    pendingEpisodes: await countPendingEpisodes(binding),
    ...waiting,
    failedBatches: (await listFailedBatches(binding)).map((batch) => describeFailure(batch, batch.episodes)),
    ...(pause?.pausedBy && { pausedBy: pause.pausedBy }),
    scopes: [...new Set(totals.map(({ scope }) => scope))].sort(),
  };
}

export function describeFailure(
  { id, attempts, parked, retryAt, lastError }: BatchRow,
  episodes: number,
): FailedBatch {
  return {
    id,
    episodes,
    attempts,
    parked: parked === 1,
    retryAt: parked ? null : toIso(retryAt),
    error: lastError ?? '',
  };
}
