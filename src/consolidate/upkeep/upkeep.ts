import { asOwner } from '../../ledger/binding.js';
import { loadMemories } from '../../ledger/memories.js';
import { acquireLease } from '../../ledger/work/lease.js';
import { clearSeen, forgetUpkeep, markSeen, unseenBy } from '../../ledger/work/upkeep-marks.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { UpkeepReport } from '../../memory/reports/status.js';
import type { Workspace } from '../../workspace.js';
import { Tally } from '../tally.js';
import { drawInsights } from './draw-insights.js';
import { foldEvents } from './fold-events.js';
import { orderEvents } from './order-events.js';
import { type Round, refOf } from './round.js';

/**
 * Orders events, draws insights and folds old events into summaries, in every scope. Each step looks only at
 * memories that changed since it last ran, so an interrupted or repeated run does no work twice.
 */
export async function upkeep(scoped: Workspace, options: LongRunning = {}): Promise<UpkeepReport> {
  const workspace = asOwner(scoped);
  const lease = await acquireLease(workspace, options.signal);
  const round: Round = { ...options, workspace, lease, tally: new Tally() };
  try {
    const stale = await releaseStale(round);
    const ordered = await orderEvents(round);
    const insights = await drawInsights(round);
    const summaries = await foldEvents(round);
    await lease.fenced(workspace, clearSeen);
    const { held, rejected, reasons, notices } = round.tally.summary();
    return { insights, summaries, ordered, stale, held, rejected, reasons, notices };
  } finally {
    // Vectors and surfaces are a consolidation's work, and no queue says whether any are owed.
    await lease.release({ unfinished: true });
  }
}

/** Hands the sources of newly stale insights and summaries back to the other steps. */
function releaseStale({ workspace, lease }: Round): Promise<number> {
  return lease.fenced(workspace, async (workspace) => {
    const stale = await loadMemories(workspace, await unseenBy(workspace, 'release'));
    await forgetUpkeep(
      workspace,
      stale.flatMap(({ derivedFrom }) => derivedFrom.map(({ memoryId }) => memoryId)),
    );
    await markSeen(workspace, 'release', stale.map(refOf));
    return stale.length;
  });
}
