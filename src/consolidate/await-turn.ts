import { setTimeout as sleep } from 'node:timers/promises';
import type { Binding } from '../ledger/binding.js';
import { hasEpisodesDue } from '../ledger/work/backlog.js';
import { holdLease, type Lease, takeLease } from '../ledger/work/lease.js';
import { throwIfAborted } from '../memory/errors.js';

const POLL_MS = 50;

/**
 * Waits for the subject's lease. On a busy subject others may win it every time, so the wait also ends, with no
 * lease, once they have read the episodes up to this one and the turn that did so is over.
 */
export async function awaitTurn(
  binding: Binding,
  lastEpisodeId: string,
  signal?: AbortSignal,
): Promise<Lease | undefined> {
  let finisher: string | null = null;
  for (;;) {
    throwIfAborted(signal);
    const token = await takeLease(binding);
    if (token) return holdLease(binding, token);
    const isRead = !(await hasEpisodesDue(binding, lastEpisodeId));
    const holder = await readHolder(binding);
    if (isRead && finisher !== null && holder !== null && holder !== finisher) return undefined;
    if (isRead) finisher ??= holder;
    await sleep(POLL_MS);
  }
}

async function readHolder({ database, subject }: Binding): Promise<string | null> {
  const work = await database
    .selectFrom('work')
    .select('leaseToken')
    .where('subject', '=', subject)
    .executeTakeFirst();
  return work?.leaseToken ?? null;
}
