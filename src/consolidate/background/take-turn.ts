import { LRUCache } from 'lru-cache';
import { holdLease, postponeSubject } from '../../ledger/work/lease.js';
import type { ConsolidationReport } from '../../memory/reports/status.js';
import type { Workspace } from '../../workspace.js';

/** After so many batches a subject goes to the back of the line. */
const BATCHES_PER_TURN = 2;

const FIRST_DELAY_MS = 1_000;
const LONGEST_DELAY_MS = 5 * 60_000;

export type TakeTurn = (
  workspace: Workspace,
  token: string,
  signal: AbortSignal,
) => Promise<ConsolidationReport>;

/** Gives claimed subjects their turns. One that stays due while its turns achieve nothing waits longer each time. */
export function turnTaker({ batched }: { batched: boolean }): TakeTurn {
  const fruitlessTurns = new LRUCache<string, number>({ max: 10_000 });

  async function backOff(workspace: Workspace): Promise<void> {
    const earlier = fruitlessTurns.get(workspace.subject) ?? 0;
    // The first may only mean that work arrived as the turn ended.
    const delayMs = earlier === 0 ? 0 : Math.min(FIRST_DELAY_MS * 2 ** (earlier - 1), LONGEST_DELAY_MS);
    if (await postponeSubject(workspace, delayMs)) fruitlessTurns.set(workspace.subject, earlier + 1);
    else fruitlessTurns.delete(workspace.subject);
  }

  return async (workspace, token, signal) => {
    const { workTurn } = await import('../work-turn.js');
    let fruitful = false;
    try {
      const lease = holdLease(workspace, token);
      const report = await workTurn(workspace, { lease, signal, batched, maxBatches: BATCHES_PER_TURN });
      const { episodes, applied, duplicates, held, rejected, embedded } = report;
      fruitful = episodes + applied + duplicates + held + rejected + embedded > 0;
      return report;
    } finally {
      if (fruitful) fruitlessTurns.delete(workspace.subject);
      else if (!signal.aborted) await backOff(workspace);
    }
  };
}
