import type { Binding } from '../ledger/binding.js';
import { acquireLease, type Lease } from '../ledger/work/lease.js';
import { hasEpisodesDue } from '../ledger/work/queue.js';

/**
 * Waits for the subject's lease. On a busy subject others may win it every time, so the wait also ends, with no
 * lease, once they have read the episodes up to this one and the turn that did so is over.
 */
export function awaitTurn(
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
