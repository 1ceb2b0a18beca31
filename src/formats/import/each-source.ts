import { SedimentError } from '../../memory/errors.js';
import { importLimits } from '../limits.js';
import { isHidden } from '../sources/inputs.js';
import { firstBytes, type SeekableSource, type Source, unreadable } from '../sources/source.js';
import { spool } from '../sources/spool.js';
import { checkExpansion, isZip, listZip, type ZipEntry } from '../sources/zip.js';

/** Within a folder or a ZIP, other files are media or code, and are not even opened. */
const WORTH_OPENING =
  /(?:\.(?:jsonl?|ndjson|txt|md|markdown|md[cx]|[ct]sv|zip|gz|zst)|(?:^|[\\/])[^.\\/]+)$/i;

export function isWorthOpening(name: string): boolean {
  return WORTH_OPENING.test(name);
}

export interface Visitor {
  signal: AbortSignal | undefined;
  /** `weight` is the source's share of the input, from 0 to 1. */
  visit(source: Source, weight: number): Promise<void>;
  passOver(name: string, error?: unknown): void;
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
  for (const entry of all) if (!wanted(entry)) visitor.passOver(entry.name);
  // Inner archives share the outermost one's allowance, or their ratios would multiply.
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
      visitor.passOver(entry.name, error);
    }
  }
}
