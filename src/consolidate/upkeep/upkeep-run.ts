import { loadMemories } from '../../ledger/memories.js';
import type { Lease } from '../../ledger/work/lease.js';
import { unseenBy } from '../../ledger/work/upkeep-marks.js';
import { throwIfAborted } from '../../memory/errors.js';
import { type ChangeRef, dayOf, type Memory } from '../../memory/records/memory.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { Item } from '../../roles.js';
import { chunks } from '../../storage/in-chunks.js';
import { shareEventLoop } from '../../storage/share-event-loop.js';
import type { Workspace } from '../../workspace.js';
import type { Tally } from '../tally.js';

/** What the steps of one upkeep run share. */
export interface UpkeepRun extends LongRunning {
  workspace: Workspace;
  lease: Lease;
  tally: Tally;
}

/** Yields each piece of a step's work, reporting progress and checking for cancellation. */
export async function* withProgress<Piece>(
  { signal, onProgress }: UpkeepRun,
  label: string,
  pieces: Piece[],
): AsyncGenerator<Piece> {
  for (const [index, piece] of pieces.entries()) {
    await shareEventLoop();
    throwIfAborted(signal);
    yield piece;
    onProgress?.({ step: 'upkeep', label, done: index + 1, total: pieces.length });
  }
}

/** The events that a step has yet to look at. */
export async function unseenEvents(workspace: Workspace, step: 'order' | 'summaries'): Promise<Memory[]> {
  const events: Memory[] = [];
  for (const ids of chunks(await unseenBy(workspace, step))) {
    await shareEventLoop();
    events.push(...(await loadMemories(workspace, ids)));
  }
  return events;
}

/** Whether a memory may be a source of an insight or a summary. An agent's report may not, since its origin would be hidden. */
export function isSource({ state, basis }: Memory): boolean {
  return state === 'active' && (basis === 'stated' || basis === 'imported');
}

export function refOf({ id, changeId }: Memory): ChangeRef {
  return { memoryId: id, changeId };
}

export function itemOf(memory: Memory): Item {
  return { id: memory.id, text: memory.claim, date: dayOf(memory) ?? undefined };
}
