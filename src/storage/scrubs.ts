import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database, ScrubResult } from './dialect.js';
import { inChunks } from './in-chunks.js';
import type { Storage } from './storage.js';

/** How long an erasure waits for other connections before it reports that bytes remain. */
const PATIENCE_MS = 5_000;

/** How often an open store looks for a scrub that is owed. */
const POLL_MS = 1_000;

/** Notes, in the transaction that deletes text, that its bytes are still to be cleared. So a crash loses no scrub. */
export async function oweScrub({ dialect }: Storage, transaction: Database): Promise<void> {
  // A client can't clear PostgreSQL's files.
  if (dialect.name === 'sqlite')
    await transaction.insertInto('pendingScrubs').values({ id: randomUUID() }).execute();
}

/** Clears deleted bytes from the database's files, trying for `patienceMs`. */
export async function scrub({ database, dialect }: Storage, patienceMs = PATIENCE_MS): Promise<ScrubResult> {
  const owed = (await database.selectFrom('pendingScrubs').select('id').execute()).map(({ id }) => id);
  const deadline = performance.now() + patienceMs;
  let result = await dialect.scrub();
  while (result.pending && performance.now() < deadline) {
    await sleep(1 + Math.random() * 20);
    result = await dialect.scrub();
  }
  if (!result.pending && owed.length > 0) {
    await database
      .transaction()
      .execute((transaction) =>
        inChunks(owed, (ids) => transaction.deleteFrom('pendingScrubs').where('id', 'in', ids)),
      );
  }
  return result;
}

/** Finishes the scrubs that any process left: now, while the store is open, and once more on `stop`. */
export async function finishScrubs(storage: Storage): Promise<{ stop(): Promise<void> }> {
  if (storage.dialect.name !== 'sqlite') return { stop: async () => {} };
  let running: Promise<void> | undefined;
  const attempt = (): Promise<void> => {
    running ??= scrubIfOwed(storage).finally(() => {
      running = undefined;
    });
    return running;
  };
  await attempt();
  const timer = setInterval(attempt, POLL_MS).unref();
  return {
    async stop() {
      clearInterval(timer);
      await running;
      await attempt();
    },
  };
}

export async function isScrubOwed({ database }: Storage): Promise<boolean> {
  return (await database.selectFrom('pendingScrubs').select('id').limit(1).executeTakeFirst()) !== undefined;
}

async function scrubIfOwed(storage: Storage): Promise<void> {
  try {
    if (await isScrubOwed(storage)) await scrub(storage, 0);
  } catch (error) {
    // Nobody waits for this attempt. The scrub stays owed, and `doctor` says so.
    if (!storage.dialect.explain(error)) throw error;
  }
}
