import { PassThrough, Readable } from 'node:stream';
import type { ExportOptions } from '../../formats/schemas.js';
import { spool } from '../../formats/sources/spool.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { SubjectMemory } from '../../store/subject-memory.js';
import { REPORT_HEADER } from '../api/wire.js';

const FILES = {
  jsonl: { type: 'application/jsonl', name: 'memory.jsonl' },
  markdown: { type: 'text/markdown; charset=utf-8', name: 'memory.md' },
  agents: { type: 'text/markdown; charset=utf-8', name: 'rules.md' },
};

/** Finishes the export before it sends any: a slow reader then holds no snapshot, and a cut-off file shows by its length. */
export async function exportReply(
  memory: SubjectMemory,
  options: ExportOptions & LongRunning,
): Promise<Response> {
  const pipe = new PassThrough();
  const [report, file] = await Promise.all([
    memory.export(pipe, options).catch((error) => {
      pipe.destroy();
      throw error;
    }),
    spool(pipe, options.signal),
  ]);
  const bytes = Readable.from(file.open()).once('close', () => void file.close());
  const { type, name } = FILES[report.format];
  return new Response(Readable.toWeb(bytes) as ReadableStream<Uint8Array>, {
    headers: {
      'Content-Type': type,
      'Content-Length': String(file.size),
      'Content-Disposition': `attachment; filename="${name}"`,
      [REPORT_HEADER]: JSON.stringify(report),
    },
  });
}
