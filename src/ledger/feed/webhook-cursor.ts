import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import type { Storage } from '../../storage/storage.js';
import { FEED_LOCK, NOW, readFeed } from './read-feed.js';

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
