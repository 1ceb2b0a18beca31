import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, SedimentError, throwIfAborted } from '../../memory/errors.js';
import { formatMib, importLimits } from '../limits.js';

/** Bytes that can be read more than once, since some formats take two passes. */
export interface Source {
  /** For people: a path, or `export.zip/conversations.json`. */
  readonly name: string;
  readonly size: number;
  /** The real path, if this is a file on disk. */
  readonly path?: string;
  readonly modifiedAt?: Date;
  /** It was found in a folder or an archive, and not named by the user. If its format is unknown, it is skipped. */
  readonly found: boolean;
  open(): AsyncIterable<Buffer>;
  /** Another file of the same folder or archive, by its path from this one's folder. */
  nearby?(path: string): Promise<Source | undefined>;
}

/** A source that can also be read from the middle, as a ZIP must be. */
export interface SeekableSource extends Source {
  open(start?: number, end?: number): AsyncIterable<Buffer>;
}

export const CHUNK_BYTES = 256 * 1024;

export async function firstBytes(source: Source): Promise<Buffer> {
  for await (const chunk of source.open()) return chunk;
  return Buffer.alloc(0);
}

const SYSTEM_ERRORS: Record<string, string> = {
  ENOENT: 'There is no such file or folder.',
  ENOTDIR: 'There is no such file or folder.',
  EACCES: 'You may not read it.',
  EPERM: 'You may not read it.',
};

/** Converts an error from the file system or a decompressor. */
export function unreadable(cause: unknown): SedimentError {
  if (cause instanceof SedimentError) return cause;
  const code = (cause as NodeJS.ErrnoException).code ?? '';
  const message = SYSTEM_ERRORS[code] ?? `It can't be read: ${messageOf(cause)}.`;
  return new SedimentError(code === 'ENOENT' ? 'not_found' : 'invalid_input', message, { cause });
}

const KEPT_IN_MEMORY = 32 * 2 ** 20;

export interface Spool extends Pick<SeekableSource, 'size' | 'open'> {
  close(): Promise<void>;
}

/** Buffers a stream so that it can be read again: in memory, or past 32 MiB in an unlinked temporary file. */
export async function spool(
  stream: AsyncIterable<Uint8Array | string>,
  signal: AbortSignal | undefined,
): Promise<Spool> {
  const held: Uint8Array[] = [];
  let file: FileHandle | undefined;
  let size = 0;
  try {
    for await (const chunk of stream) {
      throwIfAborted(signal);
      // A copy, because a producer may fill the same buffer again.
      const bytes = Buffer.from(chunk);
      held.push(bytes);
      size += bytes.length;
      if (size > importLimits.stream) {
        const message = `A stream may hold ${formatMib(importLimits.stream)}. Import it from a file.`;
        throw new SedimentError('limit_exceeded', message);
      }
      if (size <= KEPT_IN_MEMORY) continue;
      file ??= await openUnnamedFile();
      for (const waiting of held.splice(0)) await file.appendFile(waiting);
    }
  } catch (error) {
    await file?.close();
    throw error;
  }
  return file ? fromHandle(file, size) : fromBytes(Buffer.concat(held));
}

export function fromBytes(bytes: Uint8Array): Spool {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return {
    size: buffer.length,
    async *open(start = 0, end = buffer.length) {
      for (let at = start; at < end; at += CHUNK_BYTES) {
        yield buffer.subarray(at, Math.min(at + CHUNK_BYTES, end));
      }
    },
    close: async () => {},
  };
}

export function fromHandle(file: FileHandle, size: number): Spool {
  return {
    size,
    async *open(start = 0, end = size) {
      for (let at = start; at < end; ) {
        const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - at));
        const { bytesRead } = await file.read(buffer, 0, buffer.length, at);
        if (bytesRead === 0) return;
        at += bytesRead;
        yield buffer.subarray(0, bytesRead);
      }
    },
    close: () => file.close(),
  };
}

/** Opens a temporary file and unlinks it at once. Its text is not yet redacted, so it must not survive a crash. */
async function openUnnamedFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `sediment-${randomUUID()}`);
  const file = await open(path, 'ax+', 0o600);
  await unlink(path);
  return file;
}
