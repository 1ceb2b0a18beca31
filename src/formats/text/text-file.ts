import { throwIfAborted } from '../../memory/errors.js';
import { decompress, decompressorFor } from '../sources/decompress.js';
import { firstBytes, type Source, unreadable } from '../sources/source.js';
import { decode, detectEncoding } from './encoding.js';

const HEAD_LENGTH = 128 * 1024;

/** A source as text, however it was saved: decompressed, decoded, and with `\n` for every line ending. */
export interface TextFile {
  readonly source: Source;
  /** The beginning, for telling the format. */
  readonly head: string;
  /** The encoding that was detected, if none was named. */
  readonly detected: string | undefined;
  /** Whether any bytes so far made no character. */
  readonly garbled: boolean;
  /** How much of the source the latest pass has read, from 0 to 1. */
  readonly share: number;
  chunks(): AsyncIterable<string>;
}

export async function openTextFile(
  source: Source,
  { encoding, signal }: { encoding?: string; signal?: AbortSignal } = {},
): Promise<TextFile> {
  const file = {
    source,
    head: '',
    detected: undefined as string | undefined,
    garbled: false,
    share: 0,
    chunks,
  };
  const decompressor = decompressorFor(await firstBytes(source).catch(failToRead));

  async function* packed(): AsyncGenerator<Buffer> {
    let read = 0;
    for await (const chunk of source.open()) {
      read += chunk.length;
      file.share = read / source.size;
      yield chunk;
    }
  }

  const bytes = (): AsyncIterable<Buffer> =>
    decompressor ? decompress(packed(), decompressor, source.size) : packed();
  const readAs = encoding ?? (await detectEncoding(bytes()));
  if (encoding === undefined) file.detected = readAs;

  async function* chunks(): AsyncGenerator<string> {
    let previous = '';
    try {
      for await (const text of decode(bytes(), readAs)) {
        throwIfAborted(signal);
        file.garbled ||= text.includes('\uFFFD');
        if (text === '') continue;
        const repeated = previous === '' ? /^\uFEFF+/ : previous.endsWith('\r') ? /^\n/ : undefined;
        previous = text;
        yield (repeated ? text.replace(repeated, '') : text).replace(/\r\n?/g, '\n');
      }
    } catch (error) {
      failToRead(error);
    }
  }

  for await (const text of chunks()) {
    file.head += text;
    if (file.head.length >= HEAD_LENGTH) break;
  }
  return file;
}

export function isBinary(head: string): boolean {
  const sample = head.slice(0, 2_000);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being counted
  const controls = sample.match(/[\x00-\x08\x0e-\x19\x1c-\x1f]/g)?.length ?? 0;
  return controls > 2 + sample.length / 50;
}

function failToRead(cause: unknown): never {
  throw unreadable(cause);
}
