import type { Memory } from '../memory/records/memory.js';
import { forSurface } from '../memory/records/surface.js';
import { prominenceAt, rankOf } from '../memory/rules/strength.js';
import { permanences } from '../memory/vocabulary.js';
import { inChunks, selectEach } from '../storage/in-chunks.js';
import type { ProminenceRow } from '../storage/tables.js';
import { type Binding, nowMs } from './binding.js';
import { loadMemories, readSignals, toMemory } from './memories.js';
import type { MemoryRecord } from './records.js';

/** This many times more are looked at than are wanted, since some are passed over. */
const SPARE = 2;

/** The memories of one scope that belong on its surface, best first. The store's size adds no cost. */
export async function prominentMemories(binding: Binding, scope: string, limit: number): Promise<Memory[]> {
  const { database, subject } = binding;
  const ranked = database
    .selectFrom('prominence')
    .selectAll()
    .where('subject', '=', subject)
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
    .slice(0, SPARE * limit)
    .map(({ memoryId }) => memoryId);
  return forSurface(await loadMemories({ ...binding, scope }, ids)).slice(0, limit);
}

/** Brings the ranks of these memories up to date. One that is no longer current has none. */
export async function rankMemories(binding: Binding, records: MemoryRecord[]): Promise<void> {
  const { database, subject } = binding;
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
  await inChunks(rows, (chunk) =>
    database
      .insertInto('prominence')
      .values(chunk)
      .onConflict((conflict) =>
        conflict.columns(['subject', 'memoryId']).doUpdateSet(({ ref }) => ({
          scope: ref('excluded.scope'),
          permanence: ref('excluded.permanence'),
          rank: ref('excluded.rank'),
        })),
      ),
  );
  await inChunks(closedIds, (ids) =>
    database.deleteFrom('prominence').where('subject', '=', subject).where('memoryId', 'in', ids),
  );
}
