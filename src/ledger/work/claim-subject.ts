import { randomUUID } from 'node:crypto';
import type { Database } from '../../storage/dialect.js';
import { type Binding, nowMs, transact } from '../binding.js';
import { isLeaseFree, leaseEnd } from './lease.js';

export interface Claim {
  subject: string;
  /** For `holdLease`. */
  token: string;
}

/** Leases the subject that has waited longest among those that no worker holds. */
export async function claimSubject(host: Pick<Binding, 'storage' | 'clock'>): Promise<Claim | undefined> {
  const { database, dialect } = host.storage;
  const longestWaiting = (database: Database) =>
    database
      .selectFrom('work')
      .select('subject')
      .where('dueAt', 'is not', null)
      // What a dead worker held is due at once, since its clock may have set the time.
      .where((row) => row.or([row('dueAt', '<=', nowMs(host)), row('leaseToken', 'is not', null)]))
      .where(isLeaseFree(host.storage))
      .orderBy('dueAt')
      .limit(1);

  // An idle worker only reads, so that it never stands in a writer's way.
  if (!(await longestWaiting(database).executeTakeFirst())) return undefined;
  return database
    .transaction()
    .setIsolationLevel('read committed')
    .execute(async (transaction) => {
      const due = await dialect.skipLocked(longestWaiting(transaction)).executeTakeFirst();
      if (!due) return undefined;
      const token = randomUUID();
      await transaction
        .updateTable('work')
        .set({ leaseToken: token, leaseUntil: leaseEnd(host.storage) })
        .where('subject', '=', due.subject)
        .execute();
      return { subject: due.subject, token };
    });
}

/** Puts off a subject that is due now; new work makes it due again at once. False if it wasn't due. */
export function postponeSubject(binding: Binding, delayMs: number): Promise<boolean> {
  return transact(binding, async ({ database, subject }) => {
    const now = nowMs(binding);
    const { numUpdatedRows } = await database
      .updateTable('work')
      .set({ dueAt: now + delayMs })
      .where('subject', '=', subject)
      .where('dueAt', '<=', now)
      .executeTakeFirst();
    return numUpdatedRows > 0n;
  });
}

/** How many subjects are due, and for how long the first of them has been. */
export async function measureBacklog(
  host: Pick<Binding, 'storage' | 'clock'>,
): Promise<{ subjects: number; waitMs: number }> {
  const now = nowMs(host);
  const { subjects, oldest } = await host.storage.database
    .selectFrom('work')
    .select(({ fn }) => [fn.countAll<number>().as('subjects'), fn.min('dueAt').as('oldest')])
    .where('dueAt', '<=', now)
    .executeTakeFirstOrThrow();
  return { subjects, waitMs: now - (oldest ?? now) };
}

/** The unread episodes of every subject. */
export async function countQueuedEpisodes({ database }: Binding['storage']): Promise<number> {
  const { count } = await database
    .selectFrom('pendingEpisodes')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow();
  return count;
}
