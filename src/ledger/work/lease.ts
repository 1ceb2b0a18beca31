import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { SedimentError, throwIfAborted } from '../../memory/errors.js';
import { type Binding, transact } from '../binding.js';
import { nextDue } from './queue.js';

/** How long a dead worker holds up its subject. Leases run on real time, whatever the store's clock says. */
export const LEASE_MS = 15_000;
const RENEW_MS = LEASE_MS / 4;
const POLL_MS = 50;

/** The right to consolidate one subject. */
export interface Lease {
  /** Runs `work` in a transaction that fails with `lease_lost` if another worker has taken over. */
  fenced<Bound extends Binding, Result>(
    binding: Bound,
    work: (binding: Bound) => Promise<Result>,
  ): Promise<Result>;
  /** Gives the lease up, and notes when the subject is due again: with its remaining work, but not before `notBefore`. */
  release(options?: { notBefore?: number; unfinished?: boolean }): Promise<void>;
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
  return transact(binding, async ({ database, subject }) => {
    const lease = { leaseToken: randomUUID(), leaseUntil: Date.now() + LEASE_MS };
    const taken = await database
      .insertInto('work')
      .values({ subject, dueAt: null, ...lease })
      .onConflict((conflict) =>
        conflict.column('subject').doUpdateSet(lease).where('work.leaseUntil', '<', Date.now()),
      )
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
        .set({ leaseUntil: Date.now() + LEASE_MS })
        .executeTakeFirst();
      if (numUpdatedRows === 0n)
        throw new SedimentError('lease_lost', 'Another worker has taken over this subject.');
      return work(binding);
    });

  // A failed renewal needs no handling here: the next fenced write meets the same fault, and reports it.
  const renewal = setInterval(() => fenced(holder, async () => {}).catch(() => {}), RENEW_MS).unref();

  return {
    fenced,
    release: ({ notBefore = 0, unfinished = false } = {}) => {
      clearInterval(renewal);
      return transact(holder, async (binding) => {
        const due = unfinished ? binding.clock().getTime() : await nextDue(binding);
        await own(binding)
          .set({ leaseToken: null, leaseUntil: 0, dueAt: due === null ? null : Math.max(due, notBefore) })
          .execute();
      });
    },
  };
}
