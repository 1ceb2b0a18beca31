import { type LedgerRecord, recordSchema, subjectRecordSchema } from '../../ledger/restore/records.js';
import { type RestoreOptions, restoreSubject } from '../../ledger/restore/restore-subject.js';
import { hasCode, SedimentError } from '../../memory/errors.js';
import { parseInput } from '../../memory/parse-input.js';
import type { Workspace } from '../../workspace.js';
import { EXPORT_VERSION, isExportHeader, requireOwner } from '../export/export-format.js';
import { fields } from '../messages/fields.js';
import { readJsonRecords } from '../text/json-records.js';
import type { TextFile } from '../text/text-file.js';
import type { FileTally } from './tally.js';

const KNOWN_TYPES: unknown[] = recordSchema.options.map(({ shape }) => shape.type.value);
const RECORDS_PER_STEP = 200;

/** Imports Sediment's own export, with its ids and history. */
export async function restoreExport(
  workspace: Workspace,
  file: TextFile,
  dryRun: boolean,
  tally: FileTally,
  onStep: () => void,
): Promise<void> {
  requireOwner(workspace, 'Restoring an export');
  if (workspace.writer === 'agent')
    throw new SedimentError('forbidden', 'Only a person or a trusted agent may restore an export.');
  const header = await readHeader(file);
  const exported = parseInput(subjectRecordSchema, header, 'header');
  // The outcomes are added to the report only after the transaction commits.
  const outcomes = new Map<
    string,
    { count: number; outcome: Parameters<RestoreOptions['onRecord']>[1]; type: string }
  >();
  await restoreSubject(workspace, exported, readRecords(file, tally, onStep), {
    dryRun,
    onRecord({ type }, outcome) {
      const key = `${type} ${outcome}`;
      outcomes.set(key, { type, outcome, count: (outcomes.get(key)?.count ?? 0) + 1 });
    },
  });

  for (const { type, outcome, count } of outcomes.values()) {
    if (type === 'marker' && outcome === 'foreign') tally.warn(FOREIGN_MARKERS);
    if (type !== 'episode' && type !== 'memory') continue;
    if (outcome === 'known') tally.skip('already imported', count);
    else if (outcome === 'erased') tally.skip('erased', count);
    else if (outcome === 'unsupported') tally.skip('evidence missing', count);
    else if (type === 'episode') tally.add(count);
    else tally.addMemories(count);
  }
}

const FOREIGN_MARKERS =
  'Its erasure markers work only in an empty subject, or in the one it came from. Here, importing the original files again would bring back what was erased there.';

async function readHeader(file: TextFile): Promise<unknown> {
  for await (const { value } of readJsonRecords(file)) {
    if (!isExportHeader(value)) break;
    const { version } = fields(value);
    if (version === EXPORT_VERSION) return value;
    throw new SedimentError(
      'schema_too_new',
      `It is an export of version ${JSON.stringify(version)}, and this Sediment reads version ${EXPORT_VERSION}. Upgrade Sediment.`,
    );
  }
  throw new SedimentError('unknown_format', 'It does not begin with the header of a Sediment export.');
}

async function* readRecords(
  file: TextFile,
  tally: FileTally,
  onStep: () => void,
): AsyncGenerator<LedgerRecord> {
  let count = -1;
  let announced: unknown;
  for await (const { value, where, problem } of readJsonRecords(file)) {
    const { type, records } = fields(value);
    if (type === 'end') announced = records;
    else if (++count === 0) continue;
    else if (problem !== undefined) tally.damage(where, problem);
    else if (isExportHeader(value))
      throw new SedimentError(
        'invalid_input',
        `A second export begins at ${where}. Import each from its own file.`,
      );
    else if (!KNOWN_TYPES.includes(type)) tally.skip('unknown kind of record');
    else yield* parseRecord(value, where, tally);
    if (count % RECORDS_PER_STEP === 0) onStep();
  }
  if (announced === undefined) tally.damage('the end', 'the export is cut off, so records are missing');
  else if (announced !== count) tally.warn(`It was written with ${announced} records, and has ${count}.`);
}

function parseRecord(value: unknown, where: string, tally: FileTally): LedgerRecord[] {
  try {
    return [parseInput(recordSchema, value, String(fields(value).type))];
  } catch (error) {
    if (!hasCode(error, 'invalid_input', 'limit_exceeded')) throw error;
    tally.damage(where, error.message);
    return [];
  }
}
