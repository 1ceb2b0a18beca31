import { detectFormat } from '../../src/formats/detect.js';
import type { Identified } from '../../src/formats/import/identify.js';
import { readEntries } from '../../src/formats/import/read-entries.js';
import { emptyReport, FileTally } from '../../src/formats/import/tally.js';
import type { ImportOptions } from '../../src/formats/schemas.js';
import { fromBytes } from '../../src/formats/sources/source.js';
import { openTextFile } from '../../src/formats/text/text-file.js';

/** An object or an array is saved as JSON first. */
export function openContent(content: unknown, name = 'file', options: ImportOptions = {}) {
  const saved = typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content);
  return openTextFile({ ...fromBytes(Buffer.from(saved)), name, found: false }, options);
}

/** Reads a file as an import would, with no store. */
export async function readFile(
  content: unknown,
  { name = 'file', ...options }: ImportOptions & { name?: string } = {},
) {
  const file = await openContent(content, name, options);
  const format = await detectFormat(file, options.format);
  if (typeof format === 'string') throw new Error(`The format ${format} has no reader of entries.`);
  const report = emptyReport(false);
  const entries: Identified[] = [];
  for await (const entry of readEntries(format, file, options, new FileTally(report, name)))
    entries.push(entry);
  return {
    ...report,
    format: format.name,
    entries,
    said: entries.map(({ role, name, text }) => `${name ?? role}: ${text}`),
    times: entries.map(({ at }) => at?.iso),
    identities: entries.map(({ conversation, id }) => `${conversation}/${id}`),
  };
}

export function jsonLines(records: unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}
