import { randomBytes, randomUUID } from 'node:crypto';
import { mkdir, open, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { asOwner, type Binding, nowMs } from '../../ledger/binding.js';
import { selectFrom } from '../../ledger/queries.js';
import {
  countRecords,
  readSubject,
  recordSchema,
  subjectRecordSchema,
} from '../../ledger/restore/records.js';
import { messageOf, SedimentError, throwIfAborted } from '../../memory/errors.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { inertJson } from '../../memory/text/inert-text.js';
import { shareEventLoop } from '../../storage/share-event-loop.js';
import { readSnapshot } from '../../storage/snapshot.js';
import { refuseRuleFile, renderRules } from '../rules/export-rules.js';
import { defaultExportFormat, type ExportOptions, type ExportReport } from '../schemas.js';
import { EXPORT_NAME, EXPORT_VERSION, type Rendering, requireOwner } from './export-format.js';
import { renderMarkdown } from './markdown.js';

/** A file's path, or a stream, which is ended when the export is. */
export type ExportDestination = string | Writable | WritableStream<Uint8Array>;

const WRITE_LENGTH = 64 * 1024;

const RENDERERS = { jsonl: renderJsonl, markdown: renderMarkdown, agents: renderRules };

/** Writes a snapshot of a whole subject. */
export async function exportSubject(
  binding: Binding,
  destination: ExportDestination,
  options: ExportOptions & LongRunning,
): Promise<ExportReport> {
  if (options.format !== 'agents') requireOwner(binding, 'An export');
  else if (typeof destination === 'string') refuseRuleFile(destination);
  const format = options.format ?? defaultExportFormat(destination);
  const report: ExportReport = { format, records: 0, episodes: 0, memories: 0, bytes: 0 };
  const writeTo = (stream: Writable): Promise<void> =>
    readSnapshot(binding.storage, async (database) => {
      const snapshot = asOwner({ ...binding, database });
      const rendering = await RENDERERS[format](snapshot, binding.scope);
      await pipeline(toBytes(rendering, report, options), stream);
    });

  if (typeof destination === 'string') await writeFile(destination, binding, writeTo);
  else await writeTo(destination instanceof WritableStream ? Writable.fromWeb(destination) : destination);
  return report;
}

async function* toBytes(
  { total, pieces }: Rendering,
  report: ExportReport,
  { signal, onProgress }: LongRunning,
): AsyncGenerator<Buffer> {
  let waiting = '';
  const take = (): Buffer => {
    throwIfAborted(signal);
    const bytes = Buffer.from(waiting);
    waiting = '';
    report.bytes += bytes.length;
    onProgress?.({ step: 'export', done: report.records, total });
    return bytes;
  };
  for await (const { text, counts } of pieces) {
    await shareEventLoop();
    if (counts !== undefined) report.records += 1;
    if (counts === 'episode') report.episodes += 1;
    if (counts === 'memory') report.memories += 1;
    waiting += text;
    if (waiting.length >= WRITE_LENGTH) yield take();
  }
  yield take();
}

/** Writes a temporary file and renames it, so a failure leaves an earlier export intact. A symlink is followed. */
async function writeFile(
  destination: string,
  { storage }: Binding,
  write: (stream: Writable) => Promise<void>,
): Promise<void> {
  const path = await realpath(destination).catch(() => resolve(destination));
  const partial = `${path}.${randomUUID()}.partial`;
  try {
    const existing = await stat(path).catch(() => undefined);
    if (existing && (await isStoreFile(existing, storage.dialect.location))) {
      throw new SedimentError('invalid_input', `${path} is the store itself. Export to another file.`);
    }
    // A device or a pipe must be written to, not replaced.
    if (existing && !existing.isFile()) return await write((await open(path, 'w')).createWriteStream());
    await mkdir(dirname(path), { recursive: true });
    await write((await open(partial, 'wx', 0o600)).createWriteStream({ flush: true }));
    await rename(partial, path);
  } catch (cause) {
    await rm(partial, { force: true }).catch(() => undefined);
    if (!(cause instanceof Error && 'syscall' in cause)) throw cause;
    const code = (cause as NodeJS.ErrnoException).code === 'ENOSPC' ? 'storage_full' : 'invalid_input';
    throw new SedimentError(code, `Can't write ${path}: ${messageOf(cause).split(',')[0]}.`, { cause });
  }
}

async function isStoreFile(file: { dev: number; ino: number }, location: string): Promise<boolean> {
  const parts = await Promise.all(
    ['', '-wal', '-shm'].map((suffix) => stat(location + suffix).catch(() => undefined)),
  );
  return parts.some((part) => part?.dev === file.dev && part.ino === file.ino);
}

async function renderJsonl(binding: Binding): Promise<Rendering> {
  const { subject } = binding;
  const row = await selectFrom(binding, 'subjects').selectAll().executeTakeFirst();
  const unwritten = { markerKey: randomBytes(32).toString('hex'), revision: 0, createdAt: nowMs(binding) };
  const header = {
    format: EXPORT_NAME,
    version: EXPORT_VERSION,
    subject,
    exportedAt: binding.clock().toISOString(),
    ...subjectRecordSchema.encode(row ?? unwritten),
  };
  async function* pieces(): Rendering['pieces'] {
    let records = 0;
    yield { text: `${inertJson(header)}\n` };
    for await (const record of readSubject(binding)) {
      records += 1;
      yield { text: `${inertJson(recordSchema.encode(record))}\n`, counts: record.type };
    }
    yield { text: `${inertJson({ type: 'end', records })}\n` };
  }
  return { total: await countRecords(binding), pieces: pieces() };
}
