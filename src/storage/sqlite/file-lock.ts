import { existsSync } from 'node:fs';
import { loadSqlite } from './load-sqlite.js';
import { sqliteCode } from './sqlite-driver.js';

// A lock is a transaction on an empty SQLite file. That is the operating system's own lock, which ends with its
// process, so it needs no heartbeat, no guess at when a holder has died, and no signal handler in the host.

export type Unlock = () => void;

/** Takes the lock at `path`, or gives undefined when another holds it for longer than `waitMs`, which blocks. */
export function tryLock(path: string, waitMs = 0): Unlock | undefined {
  return hold(path, 'pragma journal_mode = memory; begin exclusive', waitMs);
}

/** Asks by reading, so that two who ask at once don't take each other for a holder. */
export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false;
  const unlock = hold(path, 'pragma schema_version', 0);
  unlock?.();
  return unlock === undefined;
}

function hold(path: string, statement: string, timeout: number): Unlock | undefined {
  const file = new (loadSqlite())(path, { timeout });
  try {
    file.exec(statement);
    return () => file.close();
  } catch (error) {
    file.close();
    if (sqliteCode(error)?.startsWith('SQLITE_BUSY')) return undefined;
    throw error;
  }
}
