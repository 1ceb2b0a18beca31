import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { z } from 'zod';
import { SedimentError } from '../memory/errors.js';
import type { FeedItem, FeedItemType, FeedPage } from '../memory/records/feed.js';
import { DAY_MS, toIso } from '../memory/time.js';
import { ALL_SCOPES, type State } from '../memory/vocabulary.js';
import type { Database } from '../storage/dialect.js';
import { inChunks } from '../storage/in-chunks.js';
import type { Storage } from '../storage/storage.js';
import type { FeedRow, MemoryRow } from '../storage/tables.js';
import { type Coverage, coveredBy, FULL_GRANT } from './access.js';
import { type Binding, nowMs } from './binding.js';
import { newId } from './keys.js';
import { decodeCursor, encodeCursor } from './paging.js';
import { deleteFrom, insertRows, selectFrom, updateTable } from './queries.js';

const UNNUMBERED = 0;

const KEPT_DAYS = 90;

/** An item's ordinal is close to its time, in microseconds. */
const ORDINALS_PER_DAY = DAY_MS * 1_000;

export type NewFeedItem = Pick<FeedRow, 'type'> &
  Partial<Pick<FeedRow, 'scope' | 'memoryId' | 'changeId' | 'candidateId'>>;

/** Appends items to the feed. Call it in the transaction that makes the change, so that both commit or neither does. */
export async function appendToFeed(binding: Binding, items: NewFeedItem[]): Promise<void> {
  if (items.length === 0) return;
  const { subject } = binding;
  const last = await selectFrom(binding, 'feed')
    .select('ordinal')
    .orderBy('ordinal', 'desc')
    .limit(1)
    .executeTakeFirst();
  // A hybrid logical clock: exact within the subject, and close to the order of time across subjects.
  const first = Math.max((last?.ordinal ?? 0) + 1, Date.now() * 1_000);
  const shared = { subject, number: UNNUMBERED, recordedAt: nowMs(binding) };
  const rows = items.map((item, index) => ({ ...item, ...shared, id: newId('f'), ordinal: first + index }));
  await insertRows(binding, 'feed', rows);

  const today = Math.floor(first / ORDINALS_PER_DAY);
  const isFirstToday = last !== undefined && last.ordinal < today * ORDINALS_PER_DAY;
  if (isFirstToday) await expireItems(binding, (today - KEPT_DAYS) * ORDINALS_PER_DAY);
}

/** Replaces the items before an ordinal with one `expired` item, which tells a reader who is behind of the gap. */
async function expireItems(binding: Binding, before: number): Promise<void> {
  const old = await deletableItems(binding).where('ordinal', '<', before).orderBy('ordinal').execute();
  const latest = old.pop();
  if (!latest) return;
  await deleteItems(binding, old);
  await updateTable(binding, 'feed')
    .set({ id: newId('f'), type: 'expired', scope: null, memoryId: null, changeId: null, candidateId: null })
    .where('ordinal', '=', latest.ordinal)
    .where('type', '!=', 'expired')
    .execute();
}

/** Deletes the items of a scope, or of all with `*`. */
export async function clearFeed(binding: Binding, scope: string): Promise<void> {
  const items = deletableItems(binding).$if(scope !== ALL_SCOPES, (items) =>
    items.where('scope', '=', scope),
  );
  await deleteItems(binding, await items.execute());
}

/** Items of type `erased` always stay, so that slow readers still get them. */
function deletableItems(binding: Binding) {
  return selectFrom(binding, 'feed').select('ordinal').where('type', '!=', 'erased');
}

async function deleteItems(binding: Binding, items: { ordinal: number }[]): Promise<void> {
  const ordinals = items.map(({ ordinal }) => ordinal);
  await inChunks(ordinals, (chunk) => deleteFrom(binding, 'feed').where('ordinal', 'in', chunk));
}

const TYPE_OF_STATE: Record<State, FeedItemType> = {
  active: 'reopened',
  resolved: 'resolved',
  retracted: 'retracted',
};

/** The feed items for an update of a memory's index row. For a new memory, `before` is a blank row. */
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

/** The cursor for the current end of the feed. */
const NOW = 'now';

/** The lock under which items are numbered. No subject can have the empty name. */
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
 * Writers of different subjects commit in any order, so a number assigned by a writer could appear behind a reader's
 * cursor. Instead, readers number the committed items under a lock, and writers never wait for each other.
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
    // Only erasure and expiry lock items, to delete them.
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

/** The longest that a crashed process can delay the webhook, by the database's clock. */
export const WEBHOOK_LEASE_MS = 30_000;

/**
 * The webhook's position in the feed. It starts at the end, so that an existing store doesn't send its whole history.
 */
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

/**
 * Takes the lease to deliver the items after `cursor`. Undefined if another process has the lease or has moved the
 * cursor.
 */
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
      // A lease that ends impossibly far in the future was taken under a wrong clock, and counts as expired.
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
