import { consolidateInBackground } from '../../consolidate/background.js';
import { measureBacklog } from '../../ledger/work/lease.js';
import { messageOf } from '../../memory/errors.js';
import { internalsOf, type Store } from '../../store/open-store.js';
import { Bookmarks } from './bookmarks.js';
import { capture } from './capture.js';
import { lockWorker, log } from './hook-state.js';

/** Long enough for a transcript to catch up with the event that announced it. */
const IDLE_MS = 3_000;

type WithStore = (use: (store: Store) => Promise<void>) => Promise<void>;

/** Captures what hooks left unread and consolidates, until there has been nothing to do for a while. */
export async function runHookWorker(
  folder: string,
  withStore: WithStore,
  signal: AbortSignal,
): Promise<void> {
  let unlock = lockWorker(folder);
  if (!unlock) return;
  const bookmarks = new Bookmarks(folder);
  let hasFailed = false;
  const onError = (error: unknown): void => {
    hasFailed = true;
    log(folder, messageOf(error));
  };

  async function catchUp(store: Store): Promise<number> {
    let added = 0;
    for (const bookmark of bookmarks.behind()) {
      await capture(store, bookmarks, bookmark, (problem) => log(folder, problem)).then((count) => {
        added += count;
      }, onError);
    }
    return added;
  }

  async function consolidateUntilIdle(store: Store): Promise<void> {
    const background = consolidateInBackground(internalsOf(store), {
      untilIdleForMs: IDLE_MS,
      onError,
      onTurn: (_subject, { paused, notices }) => {
        for (const message of [...notices, ...(paused ? [paused.message] : [])]) log(folder, message);
      },
    });
    const stop = (): void => void background.stop();
    signal.addEventListener('abort', stop);
    await background.finished.finally(() => signal.removeEventListener('abort', stop));
  }

  await withStore(async (store) => {
    await catchUp(store);
    while (unlock && !signal.aborted) {
      hasFailed = false;
      await consolidateUntilIdle(store);
      // Unlock before the last check. A hook that runs after it starts a new worker, so no work is left behind.
      unlock();
      unlock = undefined;
      const hasMore =
        (await catchUp(store)) > 0 || (!hasFailed && (await measureBacklog(internalsOf(store))).subjects > 0);
      if (hasMore) unlock = lockWorker(folder);
    }
  }).catch(onError);
  unlock?.();
}
