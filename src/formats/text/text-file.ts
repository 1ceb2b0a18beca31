import { SedimentError, throwIfAborted } from '../../memory/errors.js';
import { decompress, decompressorFor } from '../sources/decompress.js';
import { firstBytes, type Source, unreadable } from '../sources/source.js';
import { openDecoder, wideEncoding } from './decode.js';

const HEAD_LENGTH = 128 * 1024;

/** Western text has few accents in a row. Cyrillic, Greek and East Asian encodings have little else. */
const LONGEST_WESTERN_RUN = 4;

/** A source as text, however it was saved: decompressed, decoded, and with `\n` for every line ending. */
export interface TextFile {
  readonly source: Source;
  /** The beginning, for telling the format. */
  readonly head: string;
  /** Whether any byte so far had to be read as Windows-1252. */
  readonly legacy: boolean;
  /** How much of the source the latest pass has read, from 0 to 1. */
  readonly share: number;
  chunks(): AsyncIterable<string>;
}

export async function openTextFile(
  source: Source,
  { encoding, signal }: { encoding?: string; signal?: AbortSignal } = {},
): Promise<TextFile> {
  const file = { source, head: '', legacy: false, share: 0, chunks };
  const decompressor = decompressorFor(await firstBytes(source).catch(failToRead));
  let longestRun = 0;

  async function* packed(): AsyncGenerator<Buffer> {
    let read = 0;
    for await (const chunk of source.open()) {
      read += chunk.length;
      file.share = read / source.size;
      yield chunk;
    }
  }

  async function* decoded(): AsyncGenerator<string> {
    let decoder: ReturnType<typeof openDecoder> | undefined;
    for await (const bytes of decompressor ? decompress(packed(), decompressor, source.size) : packed()) {
      throwIfAborted(signal);
      decoder ??= openDecoder(encoding ?? wideEncoding(bytes), (run) => {
        file.legacy = true;
        longestRun = Math.max(longestRun, run);
      });
      yield decoder.write(bytes);
    }
    yield decoder?.end() ?? '';
  }

  async function* chunks(): AsyncGenerator<string> {
    let previous = '';
    try {
      for await (const text of decoded()) {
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
  if (longestRun > LONGEST_WESTERN_RUN && !isBinary(file.head)) {
    throw new SedimentError(
      'invalid_input',
      'It is neither Unicode nor Windows-1252. Name its encoding with --encoding, such as windows-1251 or shift_jis.',
    );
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
