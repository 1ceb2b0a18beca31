import type { Memory } from '../memory/records/memory.js';
import { forSurface } from '../memory/records/surface.js';
import { prominenceAt, rankOf } from '../memory/rules/strength.js';
import { permanences } from '../memory/vocabulary.js';
import { inChunks, selectEach } from '../storage/in-chunks.js';
import type { ProminenceRow } from '../storage/tables.js';
import { type Binding, nowMs } from './binding.js';
import { loadMemories, readSignals, toMemory } from './memories.js';
import { deleteFrom, selectFrom, upsertRows } from './queries.js';
import type { MemoryRecord } from './records.js';

/** How many times `limit` to load, since `forSurface` drops some. */
const OVERFETCH = 2;

/** The memories of one scope that belong on its surface, best first. The store's size adds no cost. */
export async function prominentMemories(binding: Binding, scope: string, limit: number): Promise<Memory[]> {
  const { database } = binding;
  const ranked = selectFrom(binding, 'prominence')
    .selectAll()
    .where('scope', '=', scope)
    .orderBy('rank', 'desc')
    .orderBy('memoryId', 'desc')
    .limit(limit);
  const rows = await selectEach(
    database,
    permanences.map((permanence) => ranked.where('permanence', '=', permanence)),
  );
  const now = nowMs(binding);
  const ids = rows
    .sort((a, b) => prominenceAt(now, b) - prominenceAt(now, a))
    .slice(0, OVERFETCH * limit)
    .map(({ memoryId }) => memoryId);
  return forSurface(await loadMemories({ ...binding, scope }, ids)).slice(0, limit);
}

/** Updates the ranks of these memories, and deletes the ranks of those that are no longer current. */
export async function rankMemories(binding: Binding, records: MemoryRecord[]): Promise<void> {
  const { subject } = binding;
  const open = records.filter(({ row }) => row.currentUntil > 0);
  const closedIds = records.flatMap(({ row }) => (row.currentUntil > 0 ? [] : row.id));
  const signalsOf = await readSignals(binding, open);
  const view = { now: nowMs(binding) };
  const rows = open.map((record): ProminenceRow => {
    const signals = signalsOf.get(record.row.id) ?? [];
    // Disputes have no bearing on a rank.
    const memory = toMemory(record, record.head, { view, signals, disputedWith: [], questioned: false });
    const { id, scope, permanence } = memory;
    return { subject, memoryId: id, scope, permanence, rank: rankOf(memory) };
  });
  await upsertRows(binding, 'prominence', ['memoryId'], rows);
  await inChunks(closedIds, (ids) => deleteFrom(binding, 'prominence').where('memoryId', 'in', ids));
}
