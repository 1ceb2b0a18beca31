import { once } from 'node:events';
import {
  closeSync,
  existsSync,
  fstatSync,
  fsync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { promisify } from 'node:util';
import { Worker } from 'node:worker_threads';
import type Sqlite from 'better-sqlite3';
import { chunks } from '../in-chunks.js';
import { shareEventLoop } from '../share-event-loop.js';
import { loadSqlite, sqlitePath } from './load-sqlite.js';
import { isFileError, sqliteCode } from './sqlite-driver.js';

/** The size at which SQLite itself would checkpoint the log. */
const LOG_BYTES = 4 * 2 ** 20;

/** When one transaction makes the log this much longer, it is synced and checkpointed off the event loop. */
const LARGE_WRITE_BYTES = 4 * 2 ** 20;

/** A file this small is zeroed whole at any checkpoint that finds no valid stamp, since that takes only milliseconds. */
const SMALL_FILE_PAGES = 4_096;

/**
 * Closing any descriptor of a database drops all of this process's locks on it. So there is one to a file,
 * which stays open until the log is gone, and with it the last connection.
 */
const descriptors = new Map<string, { path: string; file: number }>();

/**
 * Checkpoints a file instead of SQLite, and zeroes the unused space of each page that it moves. That leaves an
 * erasure only the pages still in the log to clear, whatever the file's size.
 *
 * A stamp beside the file records its state after each checkpoint. If it differs, something else has moved
 * pages (an earlier version, another tool, a process that never closed), and the next scrub clears them all.
 */
export class Checkpointer {
  readonly #connection: Sqlite.Database;
  readonly #path: string;
  #hasWritten = false;
  /** The log's size after this connection's last commit. */
  #committedBytes = 0;

  constructor(connection: Sqlite.Database, location: string) {
    this.#connection = connection;
    this.#path = realpathSync(location);
    connection.pragma('wal_autocheckpoint = 0');
    connection.pragma(`journal_size_limit = ${LOG_BYTES}`);
  }

  /** Syncs what a large transaction has written already, which leaves little for the commit's own sync. */
  async beforeCommit(): Promise<void> {
    if (!this.#isLargeWrite()) return;
    const log = await open(`${this.#path}-wal`, 'r+');
    await log.datasync().finally(() => log.close());
  }

  async afterCommit(): Promise<void> {
    this.#hasWritten = true;
    const bytes = this.#logBytes();
    if (bytes > LOG_BYTES) {
      await shareEventLoop();
      await this.#tryCheckpoint();
    }
    this.#committedBytes = bytes;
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
      // If the thread fails, the checkpoint below does its work, or meets the same fault and reports it.
      if (this.#isLargeWrite()) await checkpointInThread(this.#path).catch(() => {});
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
        wasStamped ? await loggedPages(`${this.#path}-wal`, log, layout) : undefined,
      );
      this.#stamp();
      return true;
    } finally {
      holder.exec('rollback');
    }
  }

  #isLargeWrite(): boolean {
    return this.#logBytes() - this.#committedBytes > LARGE_WRITE_BYTES;
  }

  #logBytes(): number {
    return statSync(`${this.#path}-wal`, { throwIfNoEntry: false })?.size ?? 0;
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

// With `secure_delete`, SQLite zeroes the rows and pages that it frees. But when it rebuilds a page to balance a
// B-tree, copies of the rows stay in the page's unused middle, and outlive their deletion. Only VACUUM removes
// those, at the cost of the whole file, so they are zeroed here. SQLite never reads these bytes.
// The layout is that of https://sqlite.org/fileformat.html.

const FILE_HEADER_BYTES = 100;
const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

/** The length of a B-tree page's header, by the page's first byte. */
const HEADER_BYTES: Record<number, number> = { 2: 12, 5: 12, 10: 8, 13: 8 };

/** Any other page begins with a page number. Below this many pages, its first byte is 0 or 1. */
const MOST_PAGES = 2 ** 25;

/** The page at this offset holds only locks, and Windows refuses to read it. */
const LOCK_OFFSET = 2 ** 30;

interface Layout {
  pageSize: number;
  pageCount: number;
  firstFreePage: number;
  /** False when B-tree pages can't be told from others: in a file past 128 GB, or one set to auto-vacuum. */
  isPlain: boolean;
}

function readLayout(file: number): Layout {
  const header = read(file, 0, FILE_HEADER_BYTES);
  const pageSize = header.readUInt16BE(16) === 1 ? 65_536 : header.readUInt16BE(16);
  const pageCount = Math.floor(fstatSync(file).size / pageSize);
  const isPlain = pageCount < MOST_PAGES && header.readUInt32BE(52) === 0;
  return { pageSize, pageCount, firstFreePage: header.readUInt32BE(32), isPlain };
}

/** The pages that the first frames of a write-ahead log hold. SQLite takes no locks on that file. */
async function loggedPages(path: string, frames: number, { pageSize }: Layout): Promise<number[]> {
  if (frames === 0) return [];
  const log = openSync(path, 'r');
  try {
    const pages = new Set<number>();
    for (const chunk of chunks(Array.from({ length: frames }, (_, frame) => frame))) {
      await shareEventLoop();
      for (const frame of chunk)
        pages.add(read(log, LOG_HEADER_BYTES + frame * (FRAME_HEADER_BYTES + pageSize), 4).readUInt32BE());
    }
    return [...pages].sort((a, b) => a - b);
  } finally {
    closeSync(log);
  }
}

/** Zeroes the unused space of some pages, or else of the whole file. Nobody else may write to it meanwhile. */
async function zeroUnusedSpace(file: number, layout: Layout, pages?: number[]): Promise<void> {
  const { pageSize, pageCount } = layout;
  const free = pages ? new Map<number, number>() : freePages(file, layout);
  const [page, zeros] = [Buffer.alloc(pageSize), Buffer.alloc(pageSize)];
  for (const chunk of chunks(pages ?? Array.from({ length: pageCount }, (_, index) => index + 1))) {
    for (const number of chunk) {
      const offset = (number - 1) * pageSize;
      if (offset === LOCK_OFFSET || readSync(file, page, 0, pageSize, offset) < pageSize) continue;
      const used = free.get(number);
      for (const [start, end] of used === undefined
        ? unusedRanges(page, number)
        : [[used, pageSize] as const]) {
        if (start < end && end <= pageSize && page.compare(zeros, start, end, start, end) !== 0)
          writeSync(file, zeros, 0, end - start, offset + start);
      }
    }
    await shareEventLoop();
  }
  await promisify(fsync)(file);
}

/** The gap between a B-tree page's cell pointers and its cells, and the free blocks among the cells. */
function unusedRanges(page: Buffer, number: number): [start: number, end: number][] {
  const header = number === 1 ? FILE_HEADER_BYTES : 0;
  const headerBytes = HEADER_BYTES[page.readUInt8(header)];
  if (headerBytes === undefined) return [];
  const pointersEnd = header + headerBytes + 2 * page.readUInt16BE(header + 3);
  let passed = page.readUInt16BE(header + 5) || 65_536;
  const ranges: [number, number][] = [[pointersEnd, passed]];
  // Each free block begins with the next one's offset and its own size.
  for (let block = page.readUInt16BE(header + 1); block >= passed && block + 4 <= page.length; ) {
    passed = block + Math.max(4, page.readUInt16BE(block + 2));
    ranges.push([block + 4, passed]);
    block = page.readUInt16BE(block);
  }
  return ranges;
}

/** For each page of the free list, how many of its bytes the list itself uses. */
function freePages(file: number, { pageSize, firstFreePage }: Layout): Map<number, number> {
  const free = new Map<number, number>();
  for (let trunk = firstFreePage; trunk !== 0 && !free.has(trunk); ) {
    const page = read(file, (trunk - 1) * pageSize, pageSize);
    const end = Math.min(pageSize, 8 + 4 * page.readUInt32BE(4));
    free.set(trunk, end);
    for (let entry = 8; entry < end; entry += 4) free.set(page.readUInt32BE(entry), 0);
    trunk = page.readUInt32BE(0);
  }
  return free;
}

function read(file: number, offset: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  readSync(file, bytes, 0, length, offset);
  return bytes;
}

/** Given as text, because a script's file would be lost when an application bundles the library. */
const THREAD_SOURCE = `
  const { driver, path } = require('node:worker_threads').workerData;
  new (require(driver))(path, { timeout: 0, fileMustExist: true })
    .exec('pragma synchronous = full; pragma fullfsync = on; pragma wal_checkpoint(passive)')
    .close();`;

/** Runs a passive checkpoint in a thread of its own. Another connection must be open, or closing would end the log. */
async function checkpointInThread(path: string): Promise<void> {
  const workerData = { driver: sqlitePath(), path };
  await once(new Worker(THREAD_SOURCE, { eval: true, execArgv: [], workerData }), 'exit');
}
