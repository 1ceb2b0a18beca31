import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stableId } from '../../formats/names.js';
import { isLocked, tryLock, type Unlock } from '../../storage/sqlite/file-lock.js';

// The files that hooks keep beside their bookmarks: what each session was told, the worker's lock and its log.

/**
 * The ids of what a session has been given as context. The file is append-only, since hooks for parallel tools run at
 * once.
 */
export class Told {
  /** Undefined if the event has no session id. Nothing is recorded then. */
  readonly #path: string | undefined;

  constructor(folder: string, subject: string, session: string | undefined) {
    this.#path = session && join(folder, `${stableId(subject, session)}.told`);
  }

  read(): Set<string> {
    return new Set(this.#path && existsSync(this.#path) ? readFileSync(this.#path, 'utf8').split('\n') : []);
  }

  add(ids: string[]): void {
    if (!this.#path || ids.length === 0) return;
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    appendFileSync(this.#path, `${ids.join('\n')}\n`);
  }

  clear(): void {
    if (this.#path) rmSync(this.#path, { force: true });
  }
}

const LOCK_FILE = 'worker.lock';

/** Long enough to wait out a hook that is only testing the lock. */
const LOCK_WAIT_MS = 250;

/** Limits a database to one background worker. Two would be safe, but each would load the models. */
export function lockWorker(folder: string): Unlock | undefined {
  return tryLock(join(folder, LOCK_FILE), LOCK_WAIT_MS);
}

export function hasWorker(folder: string): boolean {
  return isLocked(join(folder, LOCK_FILE));
}

const MAX_LOG_BYTES = 2 ** 20;

/**
 * Appends to the log file. The worker has no terminal and clients hide a hook's output, so errors are only seen here.
 */
export function log(folder: string, message: string): void {
  const path = join(folder, 'worker.log');
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) rmSync(path);
  appendFileSync(path, `${new Date().toISOString()} ${message}\n`);
}
