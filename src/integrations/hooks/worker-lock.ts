import { join } from 'node:path';
import { isLocked, tryLock, type Unlock } from '../../storage/sqlite/file-lock.js';

const FILE = 'worker.lock';

/** Long enough to wait out a hook that is only testing the lock. */
const WAIT_MS = 250;

/** Keeps a database to one background worker. Two would be safe, but each would load the models. */
export function lockWorker(folder: string): Unlock | undefined {
  return tryLock(join(folder, FILE), WAIT_MS);
}

export function hasWorker(folder: string): boolean {
  return isLocked(join(folder, FILE));
}
