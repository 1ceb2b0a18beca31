import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { z } from 'zod';
import { SedimentError } from '../memory/errors.js';
import type { FeedItem, FeedItemType, FeedPage } from '../memory/records/feed.js';
import { toIso } from '../memory/time.js';
import { ALL_SCOPES, type State } from '../memory/vocabulary.js';
import type { Database } from '../storage/dialect.js';
import { inChunks } from '../storage/in-chunks.js';
import type { Storage } from '../storage/storage.js';
import type { FeedRow, MemoryRow } from '../storage/tables.js';
import { type Coverage, coveredBy, FULL_GRANT } from './access.js';
import { type Binding, nowMs } from './binding.js';
import { newId } from './keys.js';
import { decodeCursor, encodeCursor } from './paging.js';

const UNNUMBERED = 0;

export type NewFeedItem = Pick<FeedRow, 'type'> &
  Partial<Pick<FeedRow, 'scope' | 'memoryId' | 'changeId' | 'candidateId'>>;

/** Call it in the transaction that makes the change, so that the feed has the change exactly if the ledger does. */
export async function appendToFeed(binding: Binding, items: NewFeedItem[]): Promise<void> {
  if (items.length === 0) return;
  const { database, subject } = binding;
  const last = await database
    .selectFrom('feed')
    .select('ordinal')
    .where('subject', '=', subject)
    .orderBy('ordinal', 'desc')
    .limit(1)
    .executeTakeFirst();
  // A hybrid logical clock: exact within the subject, and close to the order of time across subjects.
  const first = Math.max((last?.ordinal ?? 0) + 1, Date.now() * 1_000);
  const shared = { subject, number: UNNUMBERED, recordedAt: nowMs(binding) };
  const rows = items.map((item, index) => ({ ...item, ...shared, id: newId('f'), ordinal: first + index }));
  await inChunks(rows, (chunk) => database.insertInto('feed').values(chunk));
}

/** Deletes the items of a scope, or of all with `*`. Those that tell of an erasure stay, for readers who are behind. */
export async function clearFeed({ database, subject }: Binding, scope: string): Promise<void> {
  const items = database
    .selectFrom('feed')
    .select('ordinal')
    .where('subject', '=', subject)
    .where('type', '!=', 'erased')
    .$if(scope !== ALL_SCOPES, (items) => items.where('scope', '=', scope));
  const ordinals = (await items.execute()).map(({ ordinal }) => ordinal);
  await inChunks(ordinals, (chunk) =>
    database.deleteFrom('feed').where('subject', '=', subject).where('ordinal', 'in', chunk),
  );
}

const TYPE_OF_STATE: Record<State, FeedItemType> = {
  active: 'reopened',
  resolved: 'resolved',
  retracted: 'retracted',
};

/** What happened to a memory whose index row went from one to the other. A new memory's row has no change yet. */
export function feedItemsOf(before: MemoryRow, after: MemoryRow): NewFeedItem[] {
  const isNew = before.changeId === '';
  const [wasCurrent, isCurrent] = [isNew || before.currentUntil > 0, after.currentUntil > 0];
  const types: FeedItemType[] = isNew ? ['created'] : [];
  if (after.state !== before.state) types.push(TYPE_OF_STATE[after.state]);
  else {
    // Erasure can reword a memory without making a change.
    if (!isNew && (after.changeId !== before.changeId || after.claimKey !== before.claimKey))
      types.push('revised');
    if (isCurrent !== wasCurrent) types.push(isCurrent ? 'restored' : after.stale ? 'stale' : 'superseded');
  }
  if (isCurrent && after.disputed !== before.disputed) types.push(after.disputed ? 'disputed' : 'settled');
  return types.map((type) => ({ type, scope: after.scope, memoryId: after.id, changeId: after.changeId }));
}

/** Stands for the end of the feed, wherever that is. */
const NOW = 'now';

/** Readers take turns under the lock of a name that no subject can have. */
const FEED_LOCK = '';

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

/** How long a dead process holds up the webhook. It runs on the database's clock. */
export const WEBHOOK_LEASE_MS = 30_000;

/** How far the webhook has got. The first call sets that to the present, so that an old store sends no flood. */
export async function readWebhookCursor(storage: Storage): Promise<string> {
  const stored = await storage.database.selectFrom('webhook').select('cursor').executeTakeFirst();
  if (stored) return stored.cursor;
  const { nextCursor } = await readFeed(storage, { after: NOW, limit: 1 });
  await storage.write(FEED_LOCK, (database) =>
    database
      .insertInto('webhook')
      .values({ id: 1, cursor: nextCursor, leaseToken: null, leaseUntil: 0 })
      .onConflict((conflict) => conflict.doNothing())
      .execute(),
  );
  return readWebhookCursor(storage);
}

/** Takes the right to deliver what follows `cursor`, unless another process has it or has moved on. */
export async function leaseWebhook(
  storage: Storage,
  cursor: string,
): Promise<{ release(delivered: string): Promise<void> } | undefined> {
  const now = storage.dialect.now();
  const leaseToken = randomUUID();
  const { numUpdatedRows } = await storage.write(FEED_LOCK, (database) =>
    database
      .updateTable('webhook')
      .set({ leaseToken, leaseUntil: sql`${now} + ${sql.lit(WEBHOOK_LEASE_MS)}` })
      .where('cursor', '=', cursor)
      // A lease that ends further off than any can was taken by a clock that was wrong.
      .where(sql<boolean>`lease_until - ${now} not between 0 and ${sql.lit(2 * WEBHOOK_LEASE_MS)}`)
      .executeTakeFirstOrThrow(),
  );
  if (numUpdatedRows === 0n) return undefined;
  return {
    async release(delivered) {
      await storage.write(FEED_LOCK, (database) =>
        database
          .updateTable('webhook')
          .set({ cursor: delivered, leaseToken: null, leaseUntil: 0 })
          .where('leaseToken', '=', leaseToken)
          .execute(),
      );
    },
  };
}
