import type { ChangeRef } from '../../memory/records/memory.js';
import type { Kind } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { MemoryRow } from '../../storage/tables.js';
import type { Binding } from '../binding.js';

export type UpkeepStep = 'release' | 'insights' | 'summaries' | 'order';

/** The active memories of these kinds that a step hasn't looked at since they last changed, oldest first. */
export function unseenBy(
  { database, subject }: Binding,
  step: UpkeepStep,
  kinds: readonly Kind[],
): Promise<Pick<MemoryRow, 'id' | 'changeId' | 'stale'>[]> {
  return database
    .selectFrom('memories')
    .select(['id', 'changeId', 'stale'])
    .where('subject', '=', subject)
    .where('kind', 'in', kinds)
    .where('state', '=', 'active')
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('upkeepMarks as mark')
            .select('mark.step')
            .whereRef('mark.subject', '=', 'memories.subject')
            .whereRef('mark.memoryId', '=', 'memories.id')
            .whereRef('mark.changeId', '=', 'memories.changeId')
            .where('mark.step', '=', step),
        ),
      ),
    )
    .orderBy('id')
    .execute();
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
}
