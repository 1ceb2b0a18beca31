import { limits } from '../memory/limits.js';
import type { Metadata } from '../memory/records/episode.js';
import { cleanText } from '../memory/text/clean-text.js';
import { fitName } from './names.js';

/** Merges the importer's metadata with the file's, cut to the limits. The importer's entries take precedence. */
export function fitMetadata(ours: Metadata, theirs: Metadata = {}): Metadata {
  const entries = [
    ...Object.entries(ours),
    ...Object.entries(theirs).filter(([key]) => !Object.hasOwn(ours, key)),
  ];
  const shorten = (value: Metadata[string]): Metadata[string] =>
    typeof value === 'string' ? cleanText(value).slice(0, limits.metadataValue).toWellFormed() : value;
  return Object.fromEntries(
    entries.slice(0, limits.metadataKeys).map(([key, value]) => [fitName(key), shorten(value)]),
  );
}
