import { type Binding, nowMs } from '../binding.js';
import { listFailedBatches } from '../work/batches.js';
import { isLeased } from '../work/lease.js';
import { nextDue } from '../work/queue.js';
import type { Faults } from './fault.js';
import { brokenReferences } from './references.js';

/** Work that has been due for this long, and that nobody holds, has no worker. */
const OVERDUE_MS = 3_600_000;

/** Nothing waits that will never be done. */
export async function* verifyWork(binding: Binding): Faults {
  const { database, subject } = binding;
  yield* brokenReferences(binding, [
    ['pendingEpisodes.episodeId', 'episodes.id', 'missing episode in the queue'],
    ['pendingEpisodes.batchId', 'batches.id', 'missing batch with queued episodes'],
  ]);
  for (const { id, parked, attempts, lastError } of await listFailedBatches(binding)) {
    yield {
      problem: `batch that ${parked ? 'is parked' : 'will be retried'} after attempt ${attempts}: ${lastError}`,
      id,
    };
  }

  const work = await database
    .selectFrom('work')
    .selectAll()
    .where('subject', '=', subject)
    .executeTakeFirst();
  if ((await isLeased(binding)) || (await nextDue(binding)) === null) return;
  const dueAt = work?.dueAt ?? null;
  if (dueAt === null) yield { problem: 'queue that no worker knows of', id: subject };
  else if (dueAt < nowMs(binding) - OVERDUE_MS)
    yield { problem: 'queue that has waited over an hour', id: subject };
}
