import { posix } from 'node:path';
import { Readable } from 'node:stream';
import yauzl from 'yauzl';
import { messageOf, SedimentError } from '../../memory/errors.js';
import { allowedExpansion, importLimits, mebi } from '../limits.js';
import type { SeekableSource, Source } from './source.js';

export interface ZipEntry extends Source {
  readonly packedSize: number;
}

export function isZip(head: Buffer): boolean {
  return ['504b0304', '504b0506'].includes(head.toString('hex', 0, 4));
}

class SourceReader extends yauzl.RandomAccessReader {
  readonly #source: SeekableSource;

  constructor(source: SeekableSource) {
    super();
    this.#source = source;
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return Readable.from(this.#source.open(start, end), { objectMode: false });
  }
}

/** Lists an archive's files. Nothing is unpacked to disk, so an entry's name is only ever a label. */
export async function listZip(archive: SeekableSource): Promise<ZipEntry[]> {
  try {
    const zip = await yauzl.fromRandomAccessReaderPromise(new SourceReader(archive), archive.size, {
      autoClose: false,
      decodeStrings: false,
    });
    if (zip.entryCount > importLimits.archiveEntries) {
      const message = `A ZIP may hold ${importLimits.archiveEntries} files, and this has ${zip.entryCount}.`;
      throw new SedimentError('limit_exceeded', message);
    }
    const entries: ZipEntry[] = [];
    const byPath = new Map<string, ZipEntry>();
    for await (const entry of zip.eachEntry()) {
      const name = entry.fileNameRaw.toString().replaceAll('\\', '/');
      if (name.endsWith('/')) continue;
      entries.push({
        name: `${archive.name}/${name}`,
        size: entry.uncompressedSize,
        packedSize: entry.compressedSize,
        modifiedAt: entry.getLastModDate({ timezone: 'UTC' }),
        found: true,
        open: () => unpack(zip, entry),
        nearby: async (path) => byPath.get(posix.join(name, '..', path)),
      });
      byPath.set(posix.normalize(name), entries.at(-1) as ZipEntry);
    }
    return entries;
  } catch (cause) {
    if (cause instanceof SedimentError) throw cause;
    const message = `It looks like a ZIP that is damaged or only partly downloaded (${messageOf(cause)}).`;
    throw new SedimentError('invalid_input', message, { cause });
  }
}

/** The declared sizes can be trusted, because yauzl stops an entry that outgrows its own. */
export function checkExpansion(entries: Source[], packedSize: number): void {
  const size = entries.reduce((sum, entry) => sum + entry.size, 0);
  if (size <= allowedExpansion(packedSize)) return;
  throw new SedimentError(
    'limit_exceeded',
    `It expands to ${mebi(size)}, over ${importLimits.expansion} times its size. If you trust it, unpack it and import the folder.`,
  );
}

async function* unpack(zip: yauzl.ZipFile, entry: yauzl.Entry): AsyncGenerator<Buffer> {
  if (entry.isEncrypted()) {
    throw new SedimentError('invalid_input', 'It has a password. Unpack the ZIP and import the folder.');
  }
  yield* await zip.openReadStreamPromise(entry);
}
