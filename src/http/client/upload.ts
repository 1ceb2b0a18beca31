import { type ImportReport, requireOneDocument } from '../../formats/schemas.js';
import { hasCode, messageOf, SedimentError } from '../../memory/errors.js';
import { limits } from '../../memory/limits.js';
import { nodeFiles } from './node-files.js';
import { readResult } from './read-result.js';
import type { Call, Transport } from './transport.js';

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
