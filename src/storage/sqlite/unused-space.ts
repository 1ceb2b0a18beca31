// With `secure_delete`, SQLite zeroes the rows and pages that it frees. But when it rebuilds a page to balance a
// B-tree, copies of the rows stay in the page's unused middle, and outlive their deletion. Only VACUUM removes
// those, at the cost of the whole file, so they are zeroed here. SQLite never reads these bytes.
// The layout is that of https://sqlite.org/fileformat.html.
import { closeSync, fstatSync, fsyncSync, openSync, readSync, writeSync } from 'node:fs';
import { chunks } from '../in-chunks.js';
import { shareEventLoop } from '../share-event-loop.js';

const FILE_HEADER_BYTES = 100;
const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

/** The length of a B-tree page's header, by the page's first byte. */
const HEADER_BYTES: Record<number, number> = { 2: 12, 5: 12, 10: 8, 13: 8 };

/** Any other page begins with a page number. Below this many pages, its first byte is 0 or 1. */
const MOST_PAGES = 2 ** 25;

/** The page at this offset holds only locks, and Windows refuses to read it. */
const LOCK_OFFSET = 2 ** 30;

export interface Layout {
  pageSize: number;
  pageCount: number;
  firstFreePage: number;
  /** False when B-tree pages can't be told from others: in a file past 128 GB, or one set to auto-vacuum. */
  isPlain: boolean;
}

export function readLayout(file: number): Layout {
  const header = read(file, 0, FILE_HEADER_BYTES);
  const pageSize = header.readUInt16BE(16) === 1 ? 65_536 : header.readUInt16BE(16);
  const pageCount = Math.floor(fstatSync(file).size / pageSize);
  const isPlain = pageCount < MOST_PAGES && header.readUInt32BE(52) === 0;
  return { pageSize, pageCount, firstFreePage: header.readUInt32BE(32), isPlain };
}

/** The pages that the first frames of a write-ahead log hold. SQLite takes no locks on that file. */
export function loggedPages(path: string, frames: number, { pageSize }: Layout): number[] {
  if (frames === 0) return [];
  const log = openSync(path, 'r');
  try {
    const pages = Array.from({ length: frames }, (_, frame) =>
      read(log, LOG_HEADER_BYTES + frame * (FRAME_HEADER_BYTES + pageSize), 4).readUInt32BE(),
    );
    return [...new Set(pages)].sort((a, b) => a - b);
  } finally {
    closeSync(log);
  }
}

/** Zeroes the unused space of some pages, or else of the whole file. Nobody else may write to it meanwhile. */
export async function zeroUnusedSpace(file: number, layout: Layout, pages?: number[]): Promise<void> {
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
  fsyncSync(file);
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
