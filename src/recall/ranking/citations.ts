import type { Binding } from '../../ledger/binding.js';
import { inChunks } from '../../storage/in-chunks.js';

/** A memory rests on an episode. */
export interface Citation {
  memoryId: string;
  episodeId: string;
  spanStart: number;
  spanEnd: number;
}

/** The citations of some memories, or those of some episodes. Words that only give context don't count. */
export function citationsBy(
  { database, subject }: Binding,
  column: 'memoryId' | 'episodeId',
  ids: string[],
): Promise<Citation[]> {
  return inChunks(ids, (chunk) =>
    database
      .selectFrom('evidence')
      .select(['memoryId', 'episodeId', 'spanStart', 'spanEnd'])
      .where('subject', '=', subject)
      .where(column, 'in', chunk)
      .where('role', '!=', 'context'),
  );
}
