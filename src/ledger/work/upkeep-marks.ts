import type { Expression, ExpressionBuilder, SqlBool } from 'kysely';
import type { ChangeRef } from '../../memory/records/memory.js';
import { type Kind, kinds } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { Tables } from '../../storage/tables.js';
import type { Binding } from '../binding.js';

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
export async function unseenBy({ database, subject }: Binding, step: UpkeepStep): Promise<string[]> {
  const rows = await database
    .selectFrom('memories')
    .select('id')
    .where('subject', '=', subject)
    .where('awaitsUpkeep', '=', 1)
    .where((memory) => isUnseen(memory, step))
    .execute();
  // Asked for this order, the database might read every memory by its key.
  return rows.map(({ id }) => id).sort();
}

/** Spares the next upkeep the memories that no step has work left on. */
export async function clearSeen({ database, subject }: Binding): Promise<void> {
  const steps = Object.keys(KINDS_OF) as UpkeepStep[];
  await database
    .updateTable('memories')
    .set({ awaitsUpkeep: 0 })
    .where('subject', '=', subject)
    .where('awaitsUpkeep', '=', 1)
    .where((memory) => memory.not(memory.or(steps.map((step) => isUnseen(memory, step)))))
    .execute();
}

/** It is active, of a kind for the step, and not marked since it last changed. Only what is stale is released. */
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

export async function markSeen(
  { database, subject }: Binding,
  step: UpkeepStep,
  refs: ChangeRef[],
): Promise<void> {
  await inChunks(refs, (chunk) =>
    database
      .insertInto('upkeepMarks')
      .values(chunk.map(({ memoryId, changeId }) => ({ subject, step, memoryId, changeId })))
      .onConflict((conflict) =>
        conflict
          .columns(['subject', 'memoryId', 'step'])
          .doUpdateSet(({ ref }) => ({ changeId: ref('excluded.changeId') })),
      ),
  );
}

/** Makes the next upkeep look at these memories again. */
export async function forgetUpkeep({ database, subject }: Binding, memoryIds: string[]): Promise<void> {
  await inChunks([...new Set(memoryIds)], (ids) =>
    database.deleteFrom('upkeepMarks').where('subject', '=', subject).where('memoryId', 'in', ids),
  );
  await inChunks([...new Set(memoryIds)], (ids) =>
    database
      .updateTable('memories')
      .set({ awaitsUpkeep: 1 })
      .where('subject', '=', subject)
      .where('id', 'in', ids),
  );
}
