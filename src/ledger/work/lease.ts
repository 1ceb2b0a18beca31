import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Expression, type SqlBool, sql } from 'kysely';
import { type ErrorCode, SedimentError, throwIfAborted } from '../../memory/errors.js';
import type { Database } from '../../storage/dialect.js';
import type { Storage } from '../../storage/storage.js';
import { type Binding, nowMs, transact } from '../binding.js';
import { type Deferral, nextDue } from './queue.js';

/** How long a dead worker holds up its subject. Leases run on the database's time, whatever a worker's clock says. */
const LEASE_MS = 15_000;
const RENEW_MS = LEASE_MS / 4;
const POLL_MS = 50;

/** When a lease that is taken or renewed now ends. */
function leaseEnd({ dialect }: Storage): Expression<number> {
  return sql`${dialect.now()} + ${sql.lit(LEASE_MS)}`;
}

/** For a row of `work`. A lease that ends further off than any can was taken by a clock that was wrong. */
function isLeaseFree({ dialect }: Storage): Expression<SqlBool> {
  return sql`work.lease_until - ${dialect.now()} not between 0 and ${sql.lit(LEASE_MS + RENEW_MS)}`;
}

export async function isLeased({ storage, database, subject }: Binding): Promise<boolean> {
  const held = database
    .selectFrom('work')
    .select('subject')
    .where('subject', '=', subject)
    .where(({ not, parens }) => not(parens(isLeaseFree(storage))));
  return (await held.executeTakeFirst()) !== undefined;
}

/** The right to consolidate one subject. */
export interface Lease {
  /** Runs `work` in a transaction that fails with `lease_lost` if another worker has taken over. */
  fenced<Bound extends Binding, Result>(
    binding: Bound,
    work: (binding: Bound) => Promise<Result>,
  ): Promise<Result>;
  /** Gives the lease up, and notes when the subject is due again: with its remaining work, but not before `notBefore`. */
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
  const own = ({ database, subject }: Binding) =>
    database.updateTable('work').where('subject', '=', subject).where('leaseToken', '=', token);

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
        const due = unfinished ? binding.clock().getTime() : await nextDue(binding, deferral);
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
