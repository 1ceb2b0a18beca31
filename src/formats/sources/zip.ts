import { posix } from 'node:path';
import { Readable } from 'node:stream';
import yauzl from 'yauzl';
import { messageOf, SedimentError } from '../../memory/errors.js';
import { allowedExpansion, formatMib, importLimits } from '../limits.js';
import { isHidden } from './inputs.js';
import { firstBytes, type SeekableSource, type Source, spool, unreadable } from './source.js';

/** The files to open in a folder or a ZIP. Any other is assumed to be media or code. */
const WORTH_OPENING =
  /(?:\.(?:jsonl?|ndjson|txt|md|markdown|md[cx]|[ct]sv|zip|gz|zst)|(?:^|[\\/])[^.\\/]+)$/i;

export function isWorthOpening(name: string): boolean {
  return WORTH_OPENING.test(name);
}

export interface Visitor {
  signal: AbortSignal | undefined;
  /** `weight` is the source's share of the input, from 0 to 1. */
  visit(source: Source, weight: number): Promise<void>;
  skipFile(name: string, error?: unknown): void;
}

/** Visits a file, or the files of a ZIP and of the ZIPs within it. */
export async function eachSource(
  source: SeekableSource,
  visitor: Visitor,
  { weight = 1, depth = 1, packedSize = source.size, expanded = [] as Source[] } = {},
): Promise<void> {
  if (!isZip(await firstBytes(source))) return visitor.visit(source, weight);
  if (depth > importLimits.archiveDepth) {
    throw new SedimentError(
      'limit_exceeded',
      `ZIPs may be nested ${importLimits.archiveDepth} deep. Unpack it.`,
    );
  }
  const all = await listZip(source);
  if (all.some(({ name }) => name === `${source.name}/[Content_Types].xml`)) {
    throw new SedimentError(
      'unknown_format',
      'It looks like an Office document. Save it as CSV or as Markdown.',
    );
  }
  const wanted = (entry: ZipEntry): boolean =>
    isWorthOpening(entry.name) && !isHidden(entry.name.slice(source.name.length));
  const entries = all.filter(wanted).sort((one, other) => (one.name < other.name ? -1 : 1));
  for (const entry of all) if (!wanted(entry)) visitor.skipFile(entry.name);
  // Inner archives count towards the outermost one's limit on expansion. Otherwise their ratios would multiply.
  for (const entry of entries) expanded.push(entry);
  checkExpansion(expanded, packedSize);

  const total = entries.reduce((sum, entry) => sum + entry.packedSize, 1);
  for (const entry of entries) {
    const share = (weight * entry.packedSize) / total;
    if (!/\.zip$/i.test(entry.name)) {
      await visitor.visit(entry, share);
      continue;
    }
    try {
      const kept = await spool(entry.open(), visitor.signal).catch((cause) =>
        Promise.reject(unreadable(cause)),
      );
      const inner = { weight: share, depth: depth + 1, packedSize, expanded };
      await eachSource({ ...entry, ...kept }, visitor, inner).finally(kept.close);
    } catch (error) {
      visitor.skipFile(entry.name, error);
    }
  }
}

interface ZipEntry extends Source {
  readonly packedSize: number;
}

function isZip(head: Buffer): boolean {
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
async function listZip(archive: SeekableSource): Promise<ZipEntry[]> {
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

/** The declared sizes can be trusted, because yauzl stops reading an entry that exceeds its declared size. */
function checkExpansion(entries: Source[], packedSize: number): void {
  const size = entries.reduce((sum, entry) => sum + entry.size, 0);
  if (size <= allowedExpansion(packedSize)) return;
  throw new SedimentError(
    'limit_exceeded',
    `It expands to ${formatMib(size)}, over ${importLimits.expansion} times its size. If you trust it, unpack it and import the folder.`,
  );
}

async function* unpack(zip: yauzl.ZipFile, entry: yauzl.Entry): AsyncGenerator<Buffer> {
  if (entry.isEncrypted()) {
    throw new SedimentError('invalid_input', 'It has a password. Unpack the ZIP and import the folder.');
  }
  yield* await zip.openReadStreamPromise(entry);
}
