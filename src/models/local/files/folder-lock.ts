import { mkdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { throwIfAborted } from '../../../memory/errors.js';

const HEARTBEAT_MS = 2_000;
const ABANDONED_MS = 10_000;
const POLL_MS = 100;

/**
 * Lets one process at a time fill a folder. The lock only saves work: files are verified and then renamed into
 * place, so nothing breaks when it is taken from a holder that was merely slow.
 */
export async function withFolderLock<Result>(
  folder: string,
  signal: AbortSignal | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  const lock = join(folder, '.lock');
  while (!acquire(lock)) {
    throwIfAborted(signal);
    await sleep(POLL_MS);
  }
  const heartbeat = setInterval(() => renew(lock), HEARTBEAT_MS).unref();
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    rmSync(lock, { recursive: true, force: true });
  }
}

function acquire(lock: string): boolean {
  const held = statSync(lock, { throwIfNoEntry: false });
  if (held && Math.abs(Date.now() - held.mtimeMs) > ABANDONED_MS)
    rmSync(lock, { recursive: true, force: true });
  // A recursive mkdir returns a path only to the caller that made the folder.
  return mkdirSync(lock, { recursive: true }) !== undefined;
}

function renew(lock: string): void {
  try {
    utimesSync(lock, new Date(), new Date());
  } catch {
    // Another process took the lock over and has finished.
  }
}
