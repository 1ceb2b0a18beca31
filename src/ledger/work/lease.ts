import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Expression, type SqlBool, sql } from 'kysely';
import { type ErrorCode, SedimentError, throwIfAborted } from '../../memory/errors.js';
import type { Storage } from '../../storage/storage.js';
import { type Binding, transact } from '../binding.js';
import { type Deferral, nextDue } from './queue.js';

/** How long a dead worker holds up its subject. Leases run on the database's time, whatever a worker's clock says. */
const LEASE_MS = 15_000;
const RENEW_MS = LEASE_MS / 4;
const POLL_MS = 50;

/** When a lease that is taken or renewed now ends. */
export function leaseEnd({ dialect }: Storage): Expression<number> {
  return sql`${dialect.now()} + ${sql.lit(LEASE_MS)}`;
}

/** For a row of `work`. A lease that ends further off than any can was taken by a clock that was wrong. */
export function isLeaseFree({ dialect }: Storage): Expression<SqlBool> {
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
