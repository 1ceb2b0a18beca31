import { setTimeout as sleep } from 'node:timers/promises';
import type Sqlite from 'better-sqlite3';
import { type DatabaseConnection, type SqliteDatabase, SqliteDriver } from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Checkpointer } from './checkpointer.js';

/** How long a writer waits for other processes before giving up. */
const WRITE_WAIT_MS = 60_000;

/** Readers wait only while another process recovers or checkpoints the file. */
export const READ_WAIT_MS = 10_000;

/** Longer statements are bulk inserts, whose text seldom repeats. */
const LONGEST_CACHED_SQL = 4_000;

/** Kysely's driver, with cached statements and transactions that take the write lock at once. */
export class ImmediateSqliteDriver extends SqliteDriver {
  readonly #file: Sqlite.Database;
  readonly #checkpointer: Checkpointer | undefined;

  constructor(file: Sqlite.Database, checkpointer?: Checkpointer) {
    super({ database: withStatementCache(file) });
    this.#file = file;
    this.#checkpointer = checkpointer;
  }

  override async beginTransaction(_connection: DatabaseConnection): Promise<void> {
    await whenFree(this.#file, () => this.#file.exec('begin immediate'));
  }

  override async commitTransaction(connection: DatabaseConnection): Promise<void> {
    await super.commitTransaction(connection);
    await this.#checkpointer?.afterCommit();
  }

  override async destroy(): Promise<void> {
    await this.#checkpointer?.beforeClose();
    await super.destroy();
    this.#checkpointer?.afterClose();
  }

  override async rollbackTransaction(_connection: DatabaseConnection): Promise<void> {
    // After some errors, such as a full disk, SQLite has rolled back already.
    if (this.#file.inTransaction) this.#file.exec('rollback');
  }
}

/**
 * Retries an action until no other connection holds the lock. SQLite's own busy handler would block the
 * event loop, and with it any other store in this process that is about to release that lock.
 */
export async function whenFree(file: Sqlite.Database, action: () => unknown): Promise<void> {
  const deadline = Date.now() + WRITE_WAIT_MS;
  for (;;) {
    file.exec('pragma busy_timeout = 0');
    try {
      action();
      return;
    } catch (error) {
      if (!sqliteCode(error)?.startsWith('SQLITE_BUSY') || Date.now() > deadline) throw error;
    } finally {
      file.exec(`pragma busy_timeout = ${READ_WAIT_MS}`);
    }
    await sleep(1 + Math.random() * 8);
  }
}

export function sqliteCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' && code.startsWith('SQLITE_') ? code : undefined;
}

/** Whether SQLite or the operating system raised an error, rather than a fault of ours. */
export function isFileError(error: unknown): boolean {
  return sqliteCode(error) !== undefined || (error as NodeJS.ErrnoException | null)?.syscall !== undefined;
}

function withStatementCache(file: Sqlite.Database): SqliteDatabase {
  const statements = new LRUCache<string, Sqlite.Statement>({
    max: 500,
    memoMethod: (sql) => file.prepare(sql),
  });
  return {
    prepare: (sql) => (sql.length > LONGEST_CACHED_SQL ? file.prepare(sql) : statements.memo(sql)),
    close: () => file.close(),
  } as SqliteDatabase;
}
