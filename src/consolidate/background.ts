import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Binding } from '../ledger/binding.js';
import { type ClaimedSubject, claimSubject, holdLease, postponeSubject } from '../ledger/work/lease.js';
import { type SedimentError, toSedimentError } from '../memory/errors.js';
import type { ConsolidationReport } from '../memory/reports/status.js';
import type { Workspace } from '../workspace.js';

/** The part of an open store that background work needs. */
export interface BackgroundHost extends Pick<Binding, 'storage' | 'clock'> {
  workspace(subject: string): Workspace;
}

export interface BackgroundOptions {
  /** Subjects worked on at once. */
  concurrency?: number;
  /** How often to look for work that another process added. */
  pollMs?: number;
  /** Finishes once nothing has been due for this long. Without it, runs until it is stopped. */
  untilIdleForMs?: number;
  onTurn?(subject: string, report: ConsolidationReport): void;
  /** The work stays queued, and is tried again later. */
  onError(error: SedimentError, subject?: string): void;
}

export interface Background {
  /** Looks for work now, rather than at the next poll. */
  wake(): void;
  /** Takes no more work, and interrupts what is still running after `graceMs`. An interrupted batch loses no attempt. */
  stop(graceMs?: number): Promise<void>;
  /** Resolves when every lease has been given back. Close the store only after that. */
  readonly finished: Promise<void>;
}

/** Consolidates whichever subjects are due, in turns. Any number of processes may do so on one database. */
export function consolidateInBackground(host: BackgroundHost, options: BackgroundOptions): Background {
  const { concurrency = 2, pollMs = 1_000, untilIdleForMs = Infinity } = options;
  // A worker that exits when idle can't wait for a batch to fill, so it reads messages at once.
  const takeTurn = turnTaker({ batched: untilIdleForMs === Infinity });
  const interruption = new AbortController();
  const turns = new Set<Promise<void>>();
  let stopping = false;
  let busyAt = performance.now();
  let wake = (): void => {};

  function report(cause: unknown, subject?: string): void {
    options.onError(toSedimentError(cause, host.storage.dialect.explain), subject);
  }

  function begin({ subject, token }: ClaimedSubject): void {
    const turn = takeTurn(host.workspace(subject), token, interruption.signal)
      .then((result) => options.onTurn?.(subject, result))
      .catch((error) => {
        if (!interruption.signal.aborted) report(error, subject);
      })
      .finally(() => {
        turns.delete(turn);
        busyAt = performance.now();
        wake();
      });
    turns.add(turn);
  }

  async function beginDueTurns(): Promise<void> {
    while (!stopping && turns.size < concurrency) {
      const claim = await claimSubject(host);
      if (!claim) return;
      begin(claim);
    }
  }

  async function run(): Promise<void> {
    while (!stopping) {
      // SQLite answers without ever yielding, which would starve timers and sockets.
      await yieldToEvents();
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const lookedAt = performance.now();
      await beginDueTurns().catch(report);
      const remainingMs = turns.size > 0 || busyAt > lookedAt ? Infinity : busyAt + untilIdleForMs - lookedAt;
      if (stopping || remainingMs <= 0) break;
      const poll = setTimeout(wake, Math.min(pollMs, remainingMs));
      await woken;
      clearTimeout(poll);
    }
    await Promise.all(turns);
  }

  const finished = run();
  return {
    finished,
    wake: () => wake(),
    async stop(graceMs = 0) {
      stopping = true;
      wake();
      const deadline = setTimeout(() => interruption.abort(), graceMs);
      await finished.finally(() => clearTimeout(deadline));
    },
  };
}

/** After this many batches, a subject goes to the back of the queue. */
const BATCHES_PER_TURN = 2;

const FIRST_DELAY_MS = 1_000;
const LONGEST_DELAY_MS = 5 * 60_000;

type TakeTurn = (workspace: Workspace, token: string, signal: AbortSignal) => Promise<ConsolidationReport>;

/** Runs claimed subjects' turns, with exponential backoff for a subject that stays due and makes no progress. */
function turnTaker({ batched }: { batched: boolean }): TakeTurn {
  const idleTurns = new LRUCache<string, number>({ max: 10_000 });

  async function backOff(workspace: Workspace): Promise<void> {
    const earlier = idleTurns.get(workspace.subject) ?? 0;
    // The first turn without progress gets no delay, since new work may have arrived just as it ended.
    const delayMs = earlier === 0 ? 0 : Math.min(FIRST_DELAY_MS * 2 ** (earlier - 1), LONGEST_DELAY_MS);
    if (await postponeSubject(workspace, delayMs)) idleTurns.set(workspace.subject, earlier + 1);
    else idleTurns.delete(workspace.subject);
  }

  return async (workspace, token, signal) => {
    const { workTurn } = await import('./consolidate.js');
    let madeProgress = false;
    try {
      const lease = holdLease(workspace, token);
      const report = await workTurn(workspace, { lease, signal, batched, maxBatches: BATCHES_PER_TURN });
      const { episodes, applied, duplicates, held, rejected, embedded } = report;
      madeProgress = episodes + applied + duplicates + held + rejected + embedded > 0;
      return report;
    } finally {
      if (madeProgress) idleTurns.delete(workspace.subject);
      else if (!signal.aborted) await backOff(workspace);
    }
  };
}
