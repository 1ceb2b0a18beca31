import type { Binding } from '../../ledger/binding.js';
import { preparedQuery } from '../../storage/prepared-query.js';

/** A memory rests on an episode. */
export interface Citation {
  memoryId: string;
  episodeId: string;
  spanStart: number;
  spanEnd: number;
}

/** The citations of some memories. Words that only give context don't count. */
export async function citationsOf(
  { database, storage, subject }: Binding,
  memoryIds: string[],
): Promise<Citation[]> {
  return memoryIds.length === 0 ? [] : citationRows(database, storage.dialect, { subject, memoryIds });
}

const citationRows = preparedQuery((database, given: { subject: string; memoryIds: string[] }, dialect) =>
  database
    .selectFrom('evidence')
    .select(['memoryId', 'episodeId', 'spanStart', 'spanEnd'])
    .where('subject', '=', given.subject)
    .where(({ ref }) => dialect.isAmong(ref('memoryId'), dialect.listed(given.memoryIds)))
    .where('role', '!=', 'context'),
);
