import { groupBy } from '../../memory/collections.js';
import { SedimentError } from '../../memory/errors.js';
import type { Memory } from '../../memory/records/memory.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { SignalRow } from '../../storage/tables.js';
import { type Binding, nowMs } from '../binding.js';
import { readQuestions } from './read-questions.js';
import {
  type Change,
  conflictingIds,
  isCurrent,
  type MemoryRecord,
  readRecords,
  requireRecord,
  type View,
} from './read-records.js';
import { toMemory } from './to-memory.js';

export type { View };

/** The memories that the binding may see, in the order of `ids`, as they stand in the view. */
export async function loadMemories(binding: Binding, ids: string[], view: View = {}): Promise<Memory[]> {
  const records = await readRecords(binding, ids, view);
  const present = await presenter(binding, records, view);
  return records.map((record) => present(record, record.head));
}

/** One memory, at its head or at an exact change. A missing change never falls back to the head. */
export async function requireMemory(binding: Binding, id: string, changeId?: string): Promise<Memory> {
  const record = await requireRecord(binding, id);
  const change = changeId === undefined ? record.head : record.changes.find((item) => item.id === changeId);
  if (!change)
    throw new SedimentError('not_found', `Memory ${id} has no change ${JSON.stringify(changeId)}.`);
  return (await presenter(binding, [record]))(record, change);
}

/** Reads the signals and disputes of some records, and gives a function that makes their public form. */
export async function presenter(
  binding: Binding,
  records: MemoryRecord[],
  view: View = {},
): Promise<(record: MemoryRecord, change: Change) => Memory> {
  const signalsOf = await readSignals(binding, records, view);
  const opponents = await readRecords(binding, [...new Set(records.flatMap(conflictingIds))], view);
  const disputing = new Set(opponents.filter((record) => isCurrent(record, view)).map(({ row }) => row.id));
  const isQuestioned = await readQuestions(binding, records, view);
  const timed = { ...view, now: view.now ?? view.knownAt ?? nowMs(binding) };

  return (record, change) =>
    toMemory(record, change, {
      view: timed,
      signals: signalsOf.get(record.row.id) ?? [],
      disputedWith: conflictingIds(record).filter((id) => disputing.has(id)),
      questioned: isQuestioned(record),
    });
}

/** By memory id. */
export async function readSignals(
  binding: Binding,
  records: MemoryRecord[],
  view: View = {},
): Promise<Map<string, SignalRow[]>> {
  const signals = await inChunks(records, (chunk) =>
    binding.database
      .selectFrom('signals')
      .selectAll()
      .where('subject', '=', binding.subject)
      .where(
        'memoryId',
        'in',
        chunk.map(({ row }) => row.id),
      )
      .where('recordedAt', '<=', view.knownAt ?? Number.MAX_SAFE_INTEGER),
  );
  return groupBy(signals, ({ memoryId }) => memoryId);
}
