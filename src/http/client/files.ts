import type { Writable } from 'node:stream';
import {
  defaultExportFormat,
  type ExportReport,
  type ImportReport,
  requireDestination,
  requireOneDocument,
} from '../../formats/schemas.js';
import { hasCode, messageOf, SedimentError } from '../../memory/errors.js';
import { limits } from '../../memory/limits.js';
import { REPORT_HEADER } from '../protocol.js';
import { type Call, readResult, type Transport } from './transport.js';

/** Sends each input in a request of its own. Like the library, it throws only if none could be imported. */
export async function upload(transport: Transport, call: Call, input: unknown): Promise<ImportReport> {
  const reports: ImportReport[] = [];
  const failed: ImportReport['failed'] = [];
  const inputs = Array.isArray(input) ? input : [input];
  requireOneDocument({ document: call.query.get('document') ?? undefined }, inputs);
  for (const one of inputs) {
    const isPath = typeof one === 'string' || one instanceof URL;
    const name = String(isPath ? one : one?.name || 'input');
    try {
      const body = isPath ? await openFile(one) : toBody(one?.data ?? one);
      const query = new URLSearchParams(call.query);
      query.set('name', name.slice(-limits.name));
      reports.push((await transport.send({ ...call, query, body }, readResult)) as ImportReport);
    } catch (error) {
      if (!hasCode(error, 'invalid_input', 'limit_exceeded', 'unknown_format', 'not_found')) throw error;
      failed.push({ file: name, code: error.code, message: error.message });
    }
  }
  if (reports.length === 0) {
    throw new SedimentError(
      failed[0]?.code ?? 'invalid_input',
      failed[0]?.message ?? 'input: give at least one file.',
    );
  }
  const report = reports.reduce(joinReports);
  return { ...report, failed: [...report.failed, ...failed] };
}

async function openFile(path: string | URL): Promise<Blob> {
  const files = nodeFiles();
  const status = await files.promises.stat(path).catch((cause) => {
    const code = cause.code === 'ENOENT' ? 'not_found' : 'invalid_input';
    throw new SedimentError(code, `Can't read ${path}: ${messageOf(cause).split(',')[0]}.`, { cause });
  });
  if (status.isFile()) return files.openAsBlob(path);
  throw new SedimentError('invalid_input', `${path} is not a file. Send a folder as a ZIP.`);
}

function toBody(data: unknown): Blob | ReadableStream<Uint8Array> {
  if (data instanceof Blob) return data;
  if (typeof data === 'string' || data instanceof Uint8Array) return new Blob([data as string]);
  const chunks = (data as AsyncIterable<Uint8Array | string> | null)?.[Symbol.asyncIterator]?.();
  if (!chunks) throw new SedimentError('invalid_input', 'Give a path, bytes, a stream or { name, data }.');
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else
        controller.enqueue(
          typeof value === 'string' ? new TextEncoder().encode(value) : new Uint8Array(value),
        );
    },
    cancel: async () => void (await chunks.return?.()),
  });
}

function joinReports(one: ImportReport, other: ImportReport): ImportReport {
  const reasons = { ...one.reasons };
  for (const [reason, count] of Object.entries(other.reasons))
    reasons[reason] = (reasons[reason] ?? 0) + count;
  return {
    dryRun: one.dryRun,
    added: one.added + other.added,
    removed: one.removed + other.removed,
    skipped: one.skipped + other.skipped,
    memories: one.memories + other.memories,
    reasons,
    files: [...one.files, ...other.files],
    problems: [...one.problems, ...other.problems],
    warnings: [...one.warnings, ...other.warnings],
    failed: [...one.failed, ...other.failed],
    expectedTokens: one.expectedTokens === null ? null : one.expectedTokens + (other.expectedTokens ?? 0),
  };
}

type Bytes = ReadableStream<Uint8Array>;

/** Fetches an export into a file or a stream. */
export function download(transport: Transport, call: Call, destination: unknown): Promise<ExportReport> {
  requireDestination(destination);
  if (!call.query.has('format')) call.query.set('format', defaultExportFormat(destination));
  return transport.send(call, async ({ headers, body }) => {
    const report: ExportReport = JSON.parse(headers.get(REPORT_HEADER) ?? '');
    await save(body as Bytes, destination);
    call.onProgress?.({ step: 'export', done: report.records, total: report.records });
    return report;
  });
}

function save(bytes: Bytes, destination: unknown): Promise<void> {
  if (destination instanceof WritableStream) return bytes.pipeTo(destination);
  if (typeof destination === 'string') return saveFile(bytes, destination);
  return process.getBuiltinModule('node:stream/promises').pipeline(bytes, destination as Writable);
}

/** An earlier export at the same path is replaced only by a finished one. */
async function saveFile(bytes: Bytes, path: string): Promise<void> {
  const { writeFile, rename, rm, stat } = nodeFiles().promises;
  const partial = `${path}.${crypto.randomUUID()}.partial`;
  try {
    // A device or a pipe must be written to, not replaced.
    const existing = await stat(path).catch(() => undefined);
    if (existing && !existing.isFile()) return await writeFile(path, bytes);
    await writeFile(partial, bytes, { mode: 0o600 });
    await rename(partial, path);
  } catch (cause) {
    await rm(partial, { force: true });
    if (!('syscall' in Object(cause))) throw cause;
    throw new SedimentError('invalid_input', `Can't write ${path}: ${messageOf(cause).split(',')[0]}.`, {
      cause,
    });
  }
}

/** Node's file system, reached without an import so that the client still bundles for browsers and edge hosts. */
function nodeFiles(): typeof import('node:fs') {
  const files = globalThis.process?.getBuiltinModule?.('node:fs');
  if (files) return files;
  throw new SedimentError(
    'invalid_input',
    'Paths need Node 20.16 or later. Give the content or a stream instead.',
  );
}
