import { createReadStream, statSync } from 'node:fs';
import { open, readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SedimentError, throwIfAborted } from '../../memory/errors.js';
import {
  fromBytes,
  fromHandle,
  type SeekableSource,
  type Source,
  type Spool,
  spool,
  unreadable,
} from './source.js';

type Bytes = Uint8Array | Blob | AsyncIterable<Uint8Array | string>;

/** The path of a file or a folder, or content. A bare string is always a path. */
export type ImportInput = string | URL | Bytes | { name?: string; data: Bytes | string };

/** A file that is known by name and size, and not yet opened. */
export interface Input {
  readonly name: string;
  readonly size: number;
  /** See `Source`. */
  readonly found: boolean;
  open(): Promise<SeekableSource & Pick<Spool, 'close'>>;
}

const NOT_CONTENT = /^(\.|node_modules$|__MACOSX$|tool-results$)/;

/** Whether a path has a part that imports skip: a hidden file or folder, packages, or Claude Code's saved output. */
export function isHidden(relativePath: string): boolean {
  return relativePath.split('/').some((name) => name !== '.' && name !== '..' && NOT_CONTENT.test(name));
}

export function nameOf(input: ImportInput): string {
  if (typeof input === 'string') return input;
  if (input instanceof URL) return input.protocol === 'file:' ? fileURLToPath(input) : input.href;
  const name = (input as { name?: unknown } | null)?.name;
  return typeof name === 'string' && name !== '' ? name : 'input';
}

/** The files of an input: the file itself, or everything in a folder, sorted by name. */
export async function listInput(input: ImportInput, signal: AbortSignal | undefined): Promise<Input[]> {
  const name = nameOf(input);
  try {
    if (typeof input === 'string' || input instanceof URL) return await listPath(name, signal);
    return [await fromContent(name, (input as { data?: Bytes } | null)?.data ?? (input as Bytes), signal)];
  } catch (cause) {
    throw unreadable(cause);
  }
}

async function fromContent(name: string, data: Bytes | string, signal?: AbortSignal): Promise<Input> {
  const kept = await keep(data, signal);
  return { name, size: kept.size, found: false, open: async () => ({ ...kept, name, found: false }) };
}

async function keep(data: Bytes | string, signal?: AbortSignal): Promise<Spool> {
  if (typeof data === 'string') return fromBytes(Buffer.from(data));
  if (data instanceof Uint8Array) return fromBytes(data);
  if (data instanceof Blob) return spool(data.stream(), signal);
  if (typeof data?.[Symbol.asyncIterator] === 'function') return spool(data, signal);
  throw new SedimentError('invalid_input', 'Give a path, bytes, a stream or { name, data }.');
}

async function listPath(path: string, signal?: AbortSignal): Promise<Input[]> {
  const status = await stat(path);
  if (status.isFile()) return [fromFile(path, status.size, false)];
  if (!status.isDirectory()) return [await fromContent(path, createReadStream(path), signal)];
  const inputs: Input[] = [];
  for await (const input of walk(path, signal)) inputs.push(input);
  return inputs;
}

async function* walk(folder: string, signal?: AbortSignal): AsyncGenerator<Input> {
  throwIfAborted(signal);
  const entries = await readdir(folder, { withFileTypes: true });
  for (const entry of entries.sort((one, other) => (one.name < other.name ? -1 : 1))) {
    if (isHidden(entry.name)) continue;
    const path = join(folder, entry.name);
    try {
      // A symlink to a folder is not followed, since it could form a cycle.
      if (entry.isDirectory()) yield* walk(path, signal);
      else {
        const status = await stat(path);
        if (status.isFile()) yield fromFile(path, status.size, true);
      }
    } catch (error) {
      throwIfAborted(signal);
      yield { name: path, size: 0, found: true, open: () => Promise.reject(unreadable(error)) };
    }
  }
}

/** The `nearby` of the file at `path`. */
function filesNear(path: string): Source['nearby'] {
  return async (relativePath) => {
    const name = join(path, '..', relativePath);
    const status = statSync(name, { throwIfNoEntry: false });
    if (!status?.isFile()) return undefined;
    return {
      name,
      size: status.size,
      found: true,
      open: () => createReadStream(name),
      nearby: filesNear(name),
    };
  };
}

function fromFile(name: string, size: number, found: boolean): Input {
  const openFile: Input['open'] = async () => {
    const path = await realpath(name);
    const status = await stat(path);
    return {
      ...fromHandle(await open(path), status.size),
      name,
      path,
      found,
      modifiedAt: status.mtime,
      nearby: filesNear(path),
    };
  };
  return { name, size, found, open: () => openFile().catch((cause) => Promise.reject(unreadable(cause))) };
}
