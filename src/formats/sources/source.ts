import { messageOf, SedimentError } from '../../memory/errors.js';

/** Bytes that can be read more than once, since some formats take two passes. */
export interface Source {
  /** For people: a path, or `export.zip/conversations.json`. */
  readonly name: string;
  readonly size: number;
  /** The real path, if this is a file on disk. */
  readonly path?: string;
  readonly modifiedAt?: Date;
  /** Found in a folder or an archive, where files of other kinds are to be expected. */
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

/** Words a failure of the file system or of a decompressor. */
export function unreadable(cause: unknown): SedimentError {
  if (cause instanceof SedimentError) return cause;
  const code = (cause as NodeJS.ErrnoException).code ?? '';
  const message = SYSTEM_ERRORS[code] ?? `It can't be read: ${messageOf(cause)}.`;
  return new SedimentError(code === 'ENOENT' ? 'not_found' : 'invalid_input', message, { cause });
}
