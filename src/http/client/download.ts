import type { Writable } from 'node:stream';
import type { ExportReport } from '../../formats/schemas.js';
import { messageOf, SedimentError } from '../../memory/errors.js';
import { REPORT_HEADER } from '../api/wire.js';
import { nodeFiles } from './node-files.js';
import type { Call, Transport } from './transport.js';

type Bytes = ReadableStream<Uint8Array>;

/** Fetches an export into a file or a stream. */
export function download(transport: Transport, call: Call, destination: unknown): Promise<ExportReport> {
  const save = saverFor(destination);
  if (
    typeof destination === 'string' &&
    /\.(?:md|markdown)$/i.test(destination) &&
    !call.query.has('format')
  ) {
    call.query.set('format', 'markdown');
  }
  return transport.send(call, async ({ headers, body }) => {
    const report: ExportReport = JSON.parse(headers.get(REPORT_HEADER) ?? '');
    await save(body as Bytes);
    call.onProgress?.({ step: 'export', done: report.records, total: report.records });
    return report;
  });
}

function saverFor(destination: unknown): (bytes: Bytes) => Promise<void> {
  if (destination instanceof WritableStream) return (bytes) => bytes.pipeTo(destination);
  if (typeof destination === 'string' && destination !== '') return (bytes) => saveFile(bytes, destination);
  if (typeof Object(destination).write === 'function') {
    return (bytes) =>
      process.getBuiltinModule('node:stream/promises').pipeline(bytes, destination as Writable);
  }
  throw new SedimentError('invalid_input', "destination: must be a file's path or a writable stream.");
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
