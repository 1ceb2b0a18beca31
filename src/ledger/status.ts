import type { Status } from '../memory/reports/status.js';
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
    failedBatches: await listFailedBatches(binding),
    ...(pause?.pausedBy && { pausedBy: pause.pausedBy }),
    scopes: [...new Set(totals.map(({ scope }) => scope))].sort(),
  };
}
