import type { FailedBatch, Status } from '../../memory/reports/status.js';
import { toIso } from '../../memory/time.js';
import type { BatchRow } from '../../storage/tables.js';
import { type Binding, nowMs } from '../binding.js';
import { listFailedBatches } from '../work/batches.js';
import { countPendingEpisodes } from '../work/queue.js';

/** What a subject holds and what waits, across all of its scopes. */
export async function readStatus(binding: Binding): Promise<Status> {
  const { database, subject } = binding;
  const count = (table: 'episodes' | 'memories' | 'pendingCandidates') =>
    database
      .selectFrom(table)
      .select((rows) => rows.fn.countAll<number>().as('count'))
      .where('subject', '=', subject);
  const total = async (query: ReturnType<typeof count>): Promise<number> =>
    (await query.executeTakeFirstOrThrow()).count;
  const scopes = await database
    .selectFrom('episodes')
    .select('scope')
    .where('subject', '=', subject)
    .union(database.selectFrom('memories').select('scope').where('subject', '=', subject))
    .execute();

  const pause = await database
    .selectFrom('work')
    .select('pausedBy')
    .where('subject', '=', subject)
    .where('dueAt', 'is not', null)
    .executeTakeFirst();

  return {
    episodes: await total(count('episodes').where('withdrawnAt', 'is', null)),
    memories: await total(count('memories').where('currentUntil', '>', nowMs(binding))),
    pendingEpisodes: await countPendingEpisodes(binding),
    pendingCandidates: await total(count('pendingCandidates').where('status', '=', 'pending')),
    heldCandidates: await total(count('pendingCandidates').where('status', '!=', 'pending')),
    failedBatches: (await listFailedBatches(binding)).map((batch) => describeFailure(batch, batch.episodes)),
    ...(pause?.pausedBy && { pausedBy: pause.pausedBy }),
    scopes: scopes.map(({ scope }) => scope).sort(),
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
