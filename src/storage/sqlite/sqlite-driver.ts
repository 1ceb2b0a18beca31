import { setTimeout as sleep } from 'node:timers/promises';
import type Sqlite from 'better-sqlite3';
import type { CompiledQuery, DatabaseConnection, Driver, QueryResult } from 'kysely';
import { LRUCache } from 'lru-cache';
import { shareEventLoop } from '../share-event-loop.js';
import type { Checkpointer } from './checkpointer.js';
import { loadSqlite } from './load-sqlite.js';

/** How long a writer waits for other processes before giving up. */
const WRITE_WAIT_MS = 60_000;

/** Readers wait only while another process recovers or checkpoints the file. */
export const READ_WAIT_MS = 10_000;

/** A prepared statement takes memory in proportion to its text, and that of a bulk insert is long. */
const CACHED_SQL_CHARACTERS = 250_000;

/**
 * One connection writes, and its callers take turns. Reads never wait for it: while it is in a transaction they use a
 * second connection, which sees what has been committed. A transaction lets the event loop run between its statements.
 */
export class SqliteFileDriver implements Driver {
  readonly #file: Sqlite.Database;
  readonly #checkpointer: Checkpointer | undefined;
  readonly #main: Statements;
  #reader: Statements | undefined;
  /** Settles when the last caller in the queue has had its turn at writing. */
  #queue: Promise<void> = Promise.resolve();
  #transaction: { connection: DatabaseConnection; endTurn: () => void } | undefined;
  #isWriting = false;

  constructor(file: Sqlite.Database, checkpointer?: Checkpointer) {
    this.#file = file;
    this.#main = new Statements(file);
    this.#checkpointer = checkpointer;
  }

  async init(): Promise<void> {}

  async acquireConnection(): Promise<DatabaseConnection> {
    const connection: DatabaseConnection = {
      executeQuery: (query) =>
        this.#transaction?.connection === connection ? this.#runInTransaction(query) : this.#runAlone(query),
      streamQuery() {
        throw new Error('Read a long result in pages: a stream would hold the connection.');
      },
    };
    return connection;
  }

  async beginTransaction(connection: DatabaseConnection): Promise<void> {
    this.#transaction = { connection, endTurn: await this.#takeTurn() };
    await whenFree(this.#file, () => {
      this.#file.exec('begin immediate');
      this.#isWriting = true;
    });
  }

  async commitTransaction(): Promise<void> {
    await this.#checkpointer?.beforeCommit();
    this.#file.exec('commit');
    this.#isWriting = false;
    await this.#checkpointer?.afterCommit();
  }

  async rollbackTransaction(): Promise<void> {
    // After some errors, such as a full disk, SQLite has rolled back already.
    if (this.#file.inTransaction) this.#file.exec('rollback');
    this.#isWriting = false;
  }

  async releaseConnection(connection: DatabaseConnection): Promise<void> {
    if (this.#transaction?.connection !== connection) return;
    this.#transaction.endTurn();
    this.#transaction = undefined;
  }

  /** Keeps this store's own writes out while `work` runs. */
  async withoutWrites<Result>(work: () => Promise<Result>): Promise<Result> {
    const endTurn = await this.#takeTurn();
    return work().finally(endTurn);
  }

  async destroy(): Promise<void> {
    this.#reader?.file.close();
    await this.#checkpointer?.beforeClose();
    this.#file.close();
    this.#checkpointer?.afterClose();
  }

  async #takeTurn(): Promise<() => void> {
    const before = this.#queue;
    let endTurn = (): void => {};
    this.#queue = new Promise((resolve) => {
      endTurn = resolve;
    });
    await before;
    return endTurn;
  }

  async #runInTransaction<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    await shareEventLoop();
    if (!this.#file.inTransaction) throw new Error('SQLite has rolled the transaction back.');
    return this.#main.run(query);
  }

  async #runAlone<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    const file = this.#file;
    if (this.#main.onlyReads(query)) {
      if (!this.#isWriting) return this.#main.run(query);
      // No second connection can see a database in memory.
      if (!file.memory) {
        this.#reader ??= new Statements(
          new (loadSqlite())(file.name, { readonly: true, timeout: READ_WAIT_MS }),
        );
        return this.#reader.run(query);
      }
    }
    return this.withoutWrites(() => whenFree(file, () => this.#main.run<Row>(query)));
  }
}

/** Runs queries on one connection, and keeps their prepared statements. */
class Statements {
  readonly file: Sqlite.Database;
  readonly #cache = new LRUCache<string, Sqlite.Statement>({
    max: 500,
    maxSize: CACHED_SQL_CHARACTERS,
    sizeCalculation: (_, sql) => sql.length,
    memoMethod: (sql) => this.file.prepare(sql),
  });

  constructor(file: Sqlite.Database) {
    this.file = file;
    // Each subquery opens a temporary table, and one that may spill to a file costs more to open than to use.
    file.pragma('temp_store = memory');
  }

  onlyReads({ sql }: CompiledQuery): boolean {
    const statement = this.#cache.memo(sql);
    return statement.reader && statement.readonly;
  }

  run<Row>({ sql, parameters }: CompiledQuery): QueryResult<Row> {
    const statement = this.#cache.memo(sql);
    if (statement.reader) return { rows: statement.all(parameters) as Row[] };
    return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
  }
}

/**
 * Retries an action until no other connection holds the lock. SQLite's own busy handler would block the
 * event loop, and with it any other store in this process that is about to release that lock.
 */
export async function whenFree<Result>(file: Sqlite.Database, action: () => Result): Promise<Result> {
  const deadline = Date.now() + WRITE_WAIT_MS;
  for (;;) {
    file.exec('pragma busy_timeout = 0');
    try {
      return action();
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
