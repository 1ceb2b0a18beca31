import { nameSchema } from '../../memory/records/episode.js';
import type { Page } from '../../memory/records/memory.js';
import { toIso } from '../../memory/time.js';
import type { Storage } from '../../storage/storage.js';
import { coveredBy, LAST_CHARACTER } from '../access/covered-by.js';
import { FULL_GRANT, type Grant } from '../access/grant.js';
import { decodeCursor, encodeCursor } from './cursor.js';

/** The subjects that hold anything and that the grant covers, by id. */
export async function listSubjects(
  { database }: Storage,
  { prefix = '', limit, cursor }: { prefix?: string; limit: number; cursor?: string },
  grant: Grant = FULL_GRANT,
): Promise<Page<{ id: string; createdAt: string }>> {
  const rows = await database
    .selectFrom('subjects')
    .select(['subject', 'createdAt'])
    .where('subject', '>=', prefix)
    .where('subject', '<=', prefix + LAST_CHARACTER)
    .where('subject', '>', cursor === undefined ? '' : decodeCursor(cursor, nameSchema))
    .where(coveredBy(grant))
    .where((row) =>
      row.exists(
        row.selectFrom('episodes').select('id').whereRef('episodes.subject', '=', 'subjects.subject'),
      ),
    )
    .orderBy('subject')
    .limit(limit + 1)
    .execute();
  const items = rows
    .slice(0, limit)
    .map(({ subject, createdAt }) => ({ id: subject, createdAt: toIso(createdAt) }));
  return { items, nextCursor: rows.length > limit ? encodeCursor(items.at(-1)?.id) : null };
}
