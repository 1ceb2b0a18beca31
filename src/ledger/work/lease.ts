import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Expression, type SqlBool, sql } from 'kysely';
import { type ErrorCode, SedimentError, throwIfAborted } from '../../memory/errors.js';
import type { Database } from '../../storage/dialect.js';
import type { Storage } from '../../storage/storage.js';
import { type Binding, nowMs, transact } from '../binding.js';
import { countRows, selectFrom, updateTable } from '../queries.js';
import { type Deferral, nextDue } from './queue.js';

/** The longest that a crashed worker can block its subject. Leases use the database's clock, not the worker's. */
const LEASE_MS = 15_000;
const RENEW_MS = LEASE_MS / 4;
const POLL_MS = 50;

/** When a lease that is taken or renewed now ends. */
function leaseEnd({ dialect }: Storage): Expression<number> {
  return sql`${dialect.now()} + ${sql.lit(LEASE_MS)}`;
}

/**
 * A condition on `work`. A lease that ends impossibly far in the future was taken under a wrong clock, and counts as
 * expired.
 */
function isLeaseFree({ dialect }: Storage): Expression<SqlBool> {
  return sql`work.lease_until - ${dialect.now()} not between 0 and ${sql.lit(LEASE_MS + RENEW_MS)}`;
}

export async function isLeased(binding: Binding): Promise<boolean> {
  const { storage } = binding;
  const held = selectFrom(binding, 'work')
    .select('subject')
    .where(({ not, parens }) => not(parens(isLeaseFree(storage))));
  return (await held.executeTakeFirst()) !== undefined;
}

/** The token of the worker that took the lease last, until it releases it. */
export async function readLeaseToken(binding: Binding): Promise<string | null> {
  const work = await selectFrom(binding, 'work').select('leaseToken').executeTakeFirst();
  return work?.leaseToken ?? null;
}

/** The right to consolidate one subject. */
export interface Lease {
  /** Runs `work` in a transaction that fails with `lease_lost` if another worker has taken over. */
  fenced<Bound extends Binding, Result>(
    binding: Bound,
    work: (binding: Bound) => Promise<Result>,
  ): Promise<Result>;
  /**
   * Releases the lease, and sets when the subject is next due: when its remaining work is, but not before `notBefore`.
   */
  release(options?: {
    notBefore?: number;
    unfinished?: boolean;
    deferral?: Deferral;
    pausedBy?: ErrorCode | null;
  }): Promise<void>;
}

/** Takes the subject's lease, waiting for as long as another worker holds it, or until `isNeedless` says so. */
export function acquireLease(binding: Binding, signal?: AbortSignal): Promise<Lease>;
export function acquireLease(
  binding: Binding,
  signal: AbortSignal | undefined,
  isNeedless: () => Promise<boolean>,
): Promise<Lease | undefined>;
export async function acquireLease(
  binding: Binding,
  signal?: AbortSignal,
  isNeedless?: () => Promise<boolean>,
): Promise<Lease | undefined> {
  for (;;) {
    throwIfAborted(signal);
    const token = await takeLease(binding);
    if (token) return holdLease(binding, token);
    if (await isNeedless?.()) return undefined;
    await sleep(POLL_MS);
  }
}

/** One attempt. Gives the token for `holdLease`, or nothing when the lease is taken. */
function takeLease(binding: Binding): Promise<string | undefined> {
  return transact(binding, async ({ storage, database, subject }) => {
    const lease = { leaseToken: randomUUID(), leaseUntil: leaseEnd(storage) };
    const taken = await database
      .insertInto('work')
      .values({ subject, dueAt: null, ...lease })
      .onConflict((conflict) => conflict.column('subject').doUpdateSet(lease).where(isLeaseFree(storage)))
      .returning('subject')
      .executeTakeFirst();
    return taken && lease.leaseToken;
  });
}

/** Keeps a lease that was just taken alive until it is released. */
export function holdLease(holder: Binding, token: string): Lease {
  const own = (binding: Binding) => updateTable(binding, 'work').where('leaseToken', '=', token);

  const fenced: Lease['fenced'] = (binding, work) =>
    transact(binding, async (binding) => {
      const { numUpdatedRows } = await own(binding)
        .set({ leaseUntil: leaseEnd(binding.storage) })
        .executeTakeFirst();
      if (numUpdatedRows === 0n)
        throw new SedimentError('lease_lost', 'Another worker has taken over this subject.');
      return work(binding);
    });

  // A failed renewal needs no handling here: the next fenced write meets the same fault, and reports it.
  const renewal = setInterval(() => fenced(holder, async () => {}).catch(() => {}), RENEW_MS).unref();

  return {
    fenced,
    release: ({ notBefore = 0, unfinished = false, deferral, pausedBy } = {}) => {
      clearInterval(renewal);
      return transact(holder, async (binding) => {
        const due = unfinished ? nowMs(binding) : await nextDue(binding, deferral);
        await own(binding)
          .set({
            leaseToken: null,
            leaseUntil: 0,
            pausedBy,
            dueAt: due === null ? null : Math.max(due, notBefore),
          })
          .execute();
      });
    },
  };
}

export interface ClaimedSubject {
  subject: string;
  /** For `holdLease`. */
  token: string;
}

/** Leases the subject that has waited longest among those that no worker holds. */
export async function claimSubject(
  host: Pick<Binding, 'storage' | 'clock'>,
): Promise<ClaimedSubject | undefined> {
  const { database, dialect } = host.storage;
  const longestWaiting = (database: Database) =>
    database
      .selectFrom('work')
      .select('subject')
      .where('dueAt', 'is not', null)
      // A crashed worker's subject is due at once, since that worker's clock may have set a wrong `dueAt`.
      .where((row) => row.or([row('dueAt', '<=', nowMs(host)), row('leaseToken', 'is not', null)]))
      .where(isLeaseFree(host.storage))
      .orderBy('dueAt')
      .limit(1);

  // Check with a read first, so that idle workers never take the write lock.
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

/** Postpones a subject that is due now, and returns false if it wasn't due. New work makes it due again at once. */
export function postponeSubject(binding: Binding, delayMs: number): Promise<boolean> {
  return transact(binding, async (binding) => {
    const now = nowMs(binding);
    const { numUpdatedRows } = await updateTable(binding, 'work')
      .set({ dueAt: now + delayMs })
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
export function countQueuedEpisodes({ database }: Storage): Promise<number> {
  return countRows(database.selectFrom('pendingEpisodes'));
}
