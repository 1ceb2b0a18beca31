import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { loadMemories } from '../../ledger/records/read-memories.js';
import type { Lease } from '../../ledger/work/lease.js';
import { type UpkeepStep, unseenBy } from '../../ledger/work/upkeep-marks.js';
import { throwIfAborted } from '../../memory/errors.js';
import { type ChangeRef, dayOf, type Memory } from '../../memory/records/memory.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { Item } from '../../roles.js';
import { chunks } from '../../storage/in-chunks.js';
import type { Workspace } from '../../workspace.js';
import type { Tally } from '../tally.js';

/** What the steps of one upkeep share. */
export interface Round extends LongRunning {
  workspace: Workspace;
  lease: Lease;
  tally: Tally;
}

/** Goes through a step's work, with progress and a chance to stop before each piece. */
export async function* paced<Piece>(
  { signal, onProgress }: Round,
  label: string,
  pieces: Piece[],
): AsyncGenerator<Piece> {
  for (const [index, piece] of pieces.entries()) {
    await yieldToEvents();
    throwIfAborted(signal);
    yield piece;
    onProgress?.({ step: 'upkeep', label, done: index + 1, total: pieces.length });
  }
}

/** The events that a step has yet to look at. They are sifted as they load, since there can be very many. */
export async function unseenEvents(
  workspace: Workspace,
  step: UpkeepStep,
  isWanted: (event: Memory) => boolean = () => true,
): Promise<Memory[]> {
  const events: Memory[] = [];
  for (const rows of chunks(await unseenBy(workspace, step, ['event']))) {
    const ids = rows.map(({ id }) => id);
    events.push(...(await loadMemories(workspace, ids)).filter(isWanted));
  }
  return events;
}

/** What an agent merely reported must not come back as an insight, which no longer shows whose word it was. */
export function isSource({ state, basis }: Memory): boolean {
  return state === 'active' && (basis === 'stated' || basis === 'imported');
}

export function refOf({ id, changeId }: Memory): ChangeRef {
  return { memoryId: id, changeId };
}

export function itemOf(memory: Memory): Item {
  return { id: memory.id, text: memory.claim, date: dayOf(memory) ?? undefined };
}
