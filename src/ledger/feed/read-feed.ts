import { z } from 'zod';
import { SedimentError } from '../../memory/errors.js';
import type { FeedItem, FeedPage } from '../../memory/records/feed.js';
import { toIso } from '../../memory/time.js';
import type { Database } from '../../storage/dialect.js';
import type { Storage } from '../../storage/storage.js';
import type { FeedRow } from '../../storage/tables.js';
import { coveredBy } from '../access/covered-by.js';
import { type Coverage, FULL_GRANT } from '../access/grant.js';
import { decodeCursor, encodeCursor } from '../browse/cursor.js';
import { UNNUMBERED } from './write-feed.js';

/** Stands for the end of the feed, wherever that is. */
export const NOW = 'now';

/** Readers take turns under the lock of a name that no subject can have. */
export const FEED_LOCK = '';

const NUMBERED_AT_ONCE = 1_000;

const numberSchema = z.int().min(0);

/** Whose items a reader sees. Without `scopes`, those of every scope. */
export interface FeedView extends Coverage {
  scopes?: string[];
}

/**
 * Reads the items after a cursor.
 *
 * Writers of different subjects commit in any order, so a number that a writer took could appear behind a reader's
 * cursor. Writers therefore take none. Readers number what has been committed, one at a time, and writers never wait
 * for each other.
 */
export async function readFeed(
  storage: Storage,
  { after, limit, newestFirst }: { after?: string; limit: number; newestFirst?: boolean },
  view: FeedView = FULL_GRANT,
): Promise<FeedPage> {
  const start = after === undefined || after === NOW ? 0 : decodeCursor(after, numberSchema, 'after');
  for (;;) {
    const isCaughtUp = (await numberItems(storage, view)) < NUMBERED_AT_ONCE;
    const head = await readHead(storage.database);
    if (start > head) {
      throw new SedimentError(
        'stale_cursor',
        'after: lies beyond the end of the feed. It is from another store, or from before a backup was restored.',
      );
    }
    const between = (after: number, upTo: number) =>
      numberedItems(storage.database, view, after, upTo).limit(limit);
    if (newestFirst) {
      if (!isCaughtUp) continue;
      const upTo = after === undefined || after === NOW ? head : start - 1;
      const rows = await between(0, upTo).orderBy('number', 'desc').execute();
      return { items: rows.map(toItem), nextCursor: encodeCursor(rows.at(-1)?.number ?? 0) };
    }
    const rows = after === NOW ? [] : await between(start, head).orderBy('number').execute();
    const last = rows[limit - 1];
    if (last || isCaughtUp)
      return { items: rows.map(toItem), nextCursor: encodeCursor(last?.number ?? head) };
  }
}

function itemsOf(database: Database, coverage: Coverage) {
  return database.selectFrom('feed').selectAll().where(coveredBy(coverage));
}

function numberedItems(database: Database, view: FeedView, after: number, upTo: number) {
  const { scopes } = view;
  const items = itemsOf(database, view).where('number', '>', after).where('number', '<=', upTo);
  return scopes ? items.where((item) => item('scope', 'is', null).or('scope', 'in', scopes)) : items;
}

/** Numbers the oldest items that have no number, and says how many there were. */
async function numberItems(storage: Storage, coverage: Coverage): Promise<number> {
  const unnumbered = (database: Database) => itemsOf(database, coverage).where('number', '=', UNNUMBERED);
  // Most polls find nothing, and then write nothing.
  if (!(await unnumbered(storage.database).limit(1).executeTakeFirst())) return 0;

  return storage.write(FEED_LOCK, async (database) => {
    const oldest = unnumbered(database).orderBy('ordinal').limit(NUMBERED_AT_ONCE);
    // Only an erasure locks items, to delete them.
    const rows = await storage.dialect.skipLocked(oldest).execute();
    if (rows.length === 0) return 0;
    const head = await readHead(database);
    await database
      .insertInto('feed')
      .values(rows.map((row, index) => ({ ...row, number: head + index + 1 })))
      .onConflict((conflict) =>
        conflict
          .columns(['subject', 'ordinal'])
          .doUpdateSet(({ ref }) => ({ number: ref('excluded.number') })),
      )
      .execute();
    await database
      .updateTable('feedHead')
      .set({ number: head + rows.length })
      .execute();
    return rows.length;
  });
}

async function readHead(database: Database): Promise<number> {
  return (await database.selectFrom('feedHead').select('number').executeTakeFirstOrThrow()).number;
}

function toItem({
  id,
  number,
  type,
  subject,
  memoryId,
  changeId,
  candidateId,
  recordedAt,
}: FeedRow): FeedItem {
  const [cursor, at] = [encodeCursor(number), toIso(recordedAt)];
  return { id, cursor, type, subject, memoryId, changeId, candidateId, at };
}
