import type { Memory } from '../../memory/records/memory.js';
import { forSurface } from '../../memory/records/surface.js';
import { prominenceAt, rankOf } from '../../memory/rules/strength.js';
import { permanences } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { ProminenceRow } from '../../storage/tables.js';
import { type Binding, nowMs } from '../binding.js';
import { loadMemories, presenter } from '../records/read-memories.js';
import type { MemoryRecord } from '../records/read-records.js';

/** This many times more are looked at than are wanted, since some are passed over. */
const SPARE = 2;

/** The memories of one scope that belong on its surface, best first. The store's size adds no cost. */
export async function prominentMemories(binding: Binding, scope: string, limit: number): Promise<Memory[]> {
  const rows: ProminenceRow[] = [];
  for (const permanence of permanences) {
    const best = await binding.database
      .selectFrom('prominence')
      .selectAll()
      .where('subject', '=', binding.subject)
      .where('scope', '=', scope)
      .where('permanence', '=', permanence)
      .orderBy('rank', 'desc')
      .orderBy('memoryId', 'desc')
      .limit(limit)
      .execute();
    rows.push(...best);
  }
  const now = nowMs(binding);
  const ids = rows
    .sort((a, b) => prominenceAt(now, b) - prominenceAt(now, a))
    .slice(0, SPARE * limit)
    .map(({ memoryId }) => memoryId);
  return forSurface(await loadMemories({ ...binding, scope }, ids)).slice(0, limit);
}

export async function rankMemories(binding: Binding, records: MemoryRecord[]): Promise<void> {
  const { database, subject } = binding;
  const present = await presenter(binding, records);
  const rows = records.map((record): ProminenceRow => {
    const memory = present(record, record.head);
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
}

export async function unrankMemories({ database, subject }: Binding, memoryIds: string[]): Promise<void> {
  await inChunks(memoryIds, (ids) =>
    database.deleteFrom('prominence').where('subject', '=', subject).where('memoryId', 'in', ids),
  );
}
