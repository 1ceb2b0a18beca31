import { randomBytes } from 'node:crypto';
import { type Binding, nowMs } from '../../ledger/binding.js';
import {
  countRecords,
  readSubject,
  recordSchema,
  subjectRecordSchema,
} from '../../ledger/restore/records.js';
import { inertJson } from '../../memory/text/inert-text.js';
import { EXPORT_NAME, EXPORT_VERSION } from './export-format.js';
import type { Rendering } from './rendering.js';

export async function renderJsonl(binding: Binding): Promise<Rendering> {
  const { database, subject } = binding;
  const row = await database
    .selectFrom('subjects')
    .selectAll()
    .where('subject', '=', subject)
    .executeTakeFirst();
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
