import {
  closeSync,
  existsSync,
  openSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import type Sqlite from 'better-sqlite3';
import { loadSqlite } from './load-sqlite.js';
import { isFileError, sqliteCode } from './sqlite-driver.js';
import { loggedPages, readLayout, zeroUnusedSpace } from './unused-space.js';

/** The size at which SQLite itself would checkpoint the log. */
const LOG_BYTES = 4 * 2 ** 20;

/** A file this small is read whole in a few milliseconds, so no erasure need ask for that. */
const SMALL_FILE_PAGES = 4_096;

/**
 * Closing any descriptor of a database drops all of this process's locks on it. So there is one to a file,
 * which stays open until the log is gone, and with it the last connection.
 */
const descriptors = new Map<string, { path: string; file: number }>();

/**
 * Checkpoints a file in SQLite's stead, and zeroes the unused space of each page that it moves. That leaves an
 * erasure only the pages still in the log to clear, whatever the file's size.
 *
 * A stamp beside the file records its state after each checkpoint. If it differs, something else has moved
 * pages (an earlier version, another tool, a process that never closed), and the next scrub clears them all.
 */
export class Checkpointer {
  readonly #connection: Sqlite.Database;
  readonly #path: string;
  #hasWritten = false;

  constructor(connection: Sqlite.Database, location: string) {
    this.#connection = connection;
    this.#path = realpathSync(location);
    connection.pragma('wal_autocheckpoint = 0');
    connection.pragma(`journal_size_limit = ${LOG_BYTES}`);
  }

  async afterCommit(): Promise<void> {
    this.#hasWritten = true;
    if ((statSync(`${this.#path}-wal`, { throwIfNoEntry: false })?.size ?? 0) > LOG_BYTES)
      await this.#tryCheckpoint();
  }

  /** Closing would checkpoint without zeroing. */
  async beforeClose(): Promise<void> {
    if (this.#hasWritten) await this.#tryCheckpoint();
  }

  afterClose(): void {
    for (const [identity, { path, file }] of descriptors) {
      if (existsSync(`${path}-wal`)) continue;
      descriptors.delete(identity);
      closeSync(file);
    }
  }

  /** One attempt to leave no deleted bytes in the file or its log. False while another connection is in the way. */
  scrub(): Promise<boolean> {
    return this.#withLockHolder(async (holder) => {
      const { isPlain } = readLayout(this.#descriptor());
      if (!isPlain) holder.exec('vacuum');
      else if (!(await this.#checkpoint(holder, { thorough: true }))) return false;
      // Truncating also makes every other connection drop its cached pages, which have not been zeroed.
      const [{ busy }] = holder.pragma('wal_checkpoint(truncate)') as [{ busy: number }];
      return !busy && (!isPlain || this.#isStamped());
    });
  }

  async #tryCheckpoint(): Promise<void> {
    try {
      await this.#withLockHolder((holder) => this.#checkpoint(holder, { thorough: false }));
    } catch (error) {
      // The commit stands and the log keeps its pages, so as with SQLite's own checkpoints, the next one tries again.
      if (!isFileError(error)) throw error;
    }
  }

  /** A connection can't checkpoint inside a transaction, so a second one keeps the writers out. */
  async #withLockHolder(work: (holder: Sqlite.Database) => Promise<boolean>): Promise<boolean> {
    const holder = new (loadSqlite())(this.#path, { timeout: 0, fileMustExist: true });
    try {
      return await work(holder);
    } catch (error) {
      if (sqliteCode(error)?.startsWith('SQLITE_BUSY')) return false;
      throw error;
    } finally {
      holder.close();
    }
  }

  /** False when a reader still needs part of the log. */
  async #checkpoint(holder: Sqlite.Database, { thorough }: { thorough: boolean }): Promise<boolean> {
    holder.exec('begin immediate');
    try {
      const wasStamped = this.#isStamped();
      const [{ busy, log, checkpointed }] = this.#connection.pragma('wal_checkpoint(passive)') as [
        { busy: number; log: number; checkpointed: number },
      ];
      if (busy) return false;
      if (checkpointed < log) {
        // The pages that were moved stay in the log until all are, so they are zeroed then.
        if (wasStamped) this.#stamp();
        return false;
      }
      const file = this.#descriptor();
      const layout = readLayout(file);
      if (!layout.isPlain || !(wasStamped || thorough || layout.pageCount <= SMALL_FILE_PAGES)) return true;
      await zeroUnusedSpace(
        file,
        layout,
        wasStamped ? loggedPages(`${this.#path}-wal`, log, layout) : undefined,
      );
      this.#stamp();
      return true;
    } finally {
      holder.exec('rollback');
    }
  }

  #descriptor(): number {
    const { dev, ino } = statSync(this.#path, { bigint: true });
    const identity = `${dev} ${ino}`;
    const held = descriptors.get(identity) ?? { path: this.#path, file: openSync(this.#path, 'r+') };
    descriptors.set(identity, held);
    return held.file;
  }

  #state(): string {
    const { ino, size, mtimeNs } = statSync(this.#path, { bigint: true });
    return `${ino} ${size} ${mtimeNs}\n`;
  }

  #stamp(): void {
    writeFileSync(`${this.#path}-stamp`, this.#state(), { mode: statSync(this.#path).mode });
  }

  #isStamped(): boolean {
    const stamp = `${this.#path}-stamp`;
    return existsSync(stamp) && readFileSync(stamp, 'utf8') === this.#state();
  }
}
