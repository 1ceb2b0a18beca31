import type { Expression, ExpressionBuilder, SqlBool } from 'kysely';
import type { ChangeRef } from '../../memory/records/memory.js';
import { type Kind, kinds } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { Tables } from '../../storage/tables.js';
import type { Binding } from '../binding.js';
import { deleteFrom, selectFrom, updateTable, upsertRows } from '../queries.js';

export const SOURCE_KINDS: Kind[] = kinds.filter((kind) => kind !== 'insight' && kind !== 'summary');

/** The kinds of memory that each step looks at. */
const KINDS_OF = {
  release: ['insight', 'summary'],
  insights: SOURCE_KINDS,
  summaries: ['event'],
  order: ['event'],
} satisfies Record<string, Kind[]>;

export type UpkeepStep = keyof typeof KINDS_OF;

/** The ids of the memories that a step has yet to look at, oldest first. */
export async function unseenBy(binding: Binding, step: UpkeepStep): Promise<string[]> {
  const rows = await selectFrom(binding, 'memories')
    .select('id')
    .where('awaitsUpkeep', '=', 1)
    .where((memory) => isUnseen(memory, step))
    .execute();
  // Sorted here, because `order by id` could make the database scan every memory.
  return rows.map(({ id }) => id).sort();
}

/** Clears `awaitsUpkeep` on the memories that every step has processed. */
export async function clearSeen(binding: Binding): Promise<void> {
  const steps = Object.keys(KINDS_OF) as UpkeepStep[];
  await updateTable(binding, 'memories')
    .set({ awaitsUpkeep: 0 })
    .where('awaitsUpkeep', '=', 1)
    .where((memory) => memory.not(memory.or(steps.map((step) => isUnseen(memory, step)))))
    .execute();
}

/**
 * A condition: the memory is active, of a kind that the step handles, and unmarked since its last change. The `release`
 * step handles only stale memories.
 */
function isUnseen(memory: ExpressionBuilder<Tables, 'memories'>, step: UpkeepStep): Expression<SqlBool> {
  const mark = memory
    .selectFrom('upkeepMarks as mark')
    .select('mark.step')
    .whereRef('mark.subject', '=', 'memories.subject')
    .whereRef('mark.memoryId', '=', 'memories.id')
    .whereRef('mark.changeId', '=', 'memories.changeId')
    .where('mark.step', '=', step);
  return memory.and([
    memory('kind', 'in', KINDS_OF[step]),
    memory('state', '=', 'active'),
    ...(step === 'release' ? [memory('stale', '=', 1)] : []),
    memory.not(memory.exists(mark)),
  ]);
}

export function markSeen(binding: Binding, step: UpkeepStep, refs: ChangeRef[]): Promise<void> {
  const marks = refs.map(({ memoryId, changeId }) => ({
    subject: binding.subject,
    step,
    memoryId,
    changeId,
  }));
  return upsertRows(binding, 'upkeepMarks', ['memoryId', 'step'], marks);
}

/** Makes the next upkeep look at these memories again. */
export async function forgetUpkeep(binding: Binding, memoryIds: string[]): Promise<void> {
  await inChunks([...new Set(memoryIds)], (ids) =>
    deleteFrom(binding, 'upkeepMarks').where('memoryId', 'in', ids),
  );
  await inChunks([...new Set(memoryIds)], (ids) =>
    updateTable(binding, 'memories').set({ awaitsUpkeep: 1 }).where('id', 'in', ids),
  );
}
