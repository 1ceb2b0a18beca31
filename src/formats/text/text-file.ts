import { isUtf8 } from 'node:buffer';
import { pipeline, Readable, type Transform } from 'node:stream';
import zlib from 'node:zlib';
import iconv from 'iconv-lite';
import { SedimentError, throwIfAborted } from '../../memory/errors.js';
import { shareEventLoop } from '../../storage/share-event-loop.js';
import { allowedExpansion, importLimits } from '../limits.js';
import { CHUNK_BYTES, firstBytes, type Source, unreadable } from '../sources/source.js';

const HEAD_LENGTH = 128 * 1024;

/** A source as text, however it was saved: decompressed, decoded, and with `\n` for every line ending. */
export interface TextFile {
  readonly source: Source;
  /** The beginning of the text, from which its format is detected. */
  readonly head: string;
  /** The encoding that was detected, if none was named. */
  readonly detected: string | undefined;
  /** Whether any bytes so far could not be decoded. */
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
      await shareEventLoop();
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

/**
 * The encodings that are detected: Unicode, and Windows' code page for each script. Other Latin code pages are left out,
 * because a few accents aren't enough to distinguish them from Windows-1252.
 */
const CANDIDATES = [
  ...['ascii', 'utf-8', 'utf-8-sig', 'utf-16', 'utf-16-le', 'utf-16-be', 'utf-32', 'utf-32-le', 'utf-32-be'],
  ...['cp1252', 'cp1251', 'cp1253', 'cp1255', 'cp1256', 'cp874', 'cp932', 'cp949', 'gb18030', 'big5'],
];

/** How much of a file the detector is shown. Its first accent may come late. */
const SAMPLE_BYTES = 4 * 2 ** 20;

async function detectEncoding(chunks: AsyncIterable<Buffer>): Promise<string> {
  const sample = await sampleOf(chunks);
  // Nearly every file is UTF-8, and the detector is slow to load and to run. Zeros are a sign of UTF-16.
  const end = sample.length < SAMPLE_BYTES ? sample.length : sample.findLastIndex(startsUtf8Character);
  if (isUtf8(sample.subarray(0, end)) && !sample.includes(0)) return 'utf-8';
  const { chardet } = await import('jschardet');
  const detector = new chardet.UniversalDetector({ includeEncodings: CANDIDATES, maxBytes: SAMPLE_BYTES });
  detector.feed(sample);
  return (detector.close().encoding ?? 'utf-8').toLowerCase().replace(/^ascii$|^utf-8-sig$/, 'utf-8');
}

function startsUtf8Character(byte: number): boolean {
  return byte >> 6 !== 0b10;
}

async function sampleOf(chunks: AsyncIterable<Buffer>): Promise<Buffer> {
  const sample: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of chunks) {
      sample.push(chunk);
      size += chunk.length;
      if (size >= SAMPLE_BYTES) break;
    }
  } catch {
    // Detect the encoding from the part that could be read. The same error is reported when the file is read for real.
  }
  return Buffer.concat(sample);
}

export async function* decode(chunks: AsyncIterable<Buffer>, encoding: string): AsyncGenerator<string> {
  if (!iconv.encodingExists(encoding))
    throw new SedimentError(
      'invalid_input',
      `encoding: "${encoding}" is unknown. Try a name like shift_jis.`,
    );
  const decoder = iconv.getDecoder(encoding);
  for await (const chunk of chunks) yield decoder.write(chunk);
  yield decoder.end() ?? '';
}

type Decompressor = (options: { chunkSize: number }) => Transform;

/** The decompressor for a file that begins with these bytes, if it is compressed. */
function decompressorFor(head: Buffer): Decompressor | undefined {
  const magic = head.toString('hex', 0, 4);
  if (magic.startsWith('1f8b')) return zlib.createGunzip;
  if (magic !== '28b52ffd') return undefined;
  const { createZstdDecompress } = zlib as { createZstdDecompress?: Decompressor };
  if (createZstdDecompress) return createZstdDecompress;
  throw new SedimentError(
    'invalid_input',
    'It is compressed with Zstandard, which needs Node 22.15 or later. Or unpack it with `zstd -d`.',
  );
}

async function* decompress(
  chunks: AsyncIterable<Buffer>,
  decompressor: Decompressor,
  packedSize: number,
): AsyncGenerator<Buffer> {
  // A failure destroys the last stream with its error, so it reaches the loop and not the callback.
  const unpacked = pipeline(Readable.from(chunks), decompressor({ chunkSize: CHUNK_BYTES }), () => {});
  let size = 0;
  for await (const chunk of unpacked) {
    size += chunk.length;
    if (size > allowedExpansion(packedSize)) {
      throw new SedimentError(
        'limit_exceeded',
        `It expands to over ${importLimits.expansion} times its size. If you trust it, unpack it first.`,
      );
    }
    yield chunk;
  }
}
