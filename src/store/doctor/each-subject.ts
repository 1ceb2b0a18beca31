import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Binding } from '../../ledger/binding.js';
import { SedimentError, throwIfAborted } from '../../memory/errors.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { ALL_SCOPES } from '../../memory/vocabulary.js';

export type Host = Pick<Binding, 'storage' | 'clock'>;

/** Visits one subject or all, the emptied ones included, and gives their number. */
export async function eachSubject(
  { storage, clock }: Host,
  { subject: only, signal, onProgress }: { subject?: string } & LongRunning,
  visit: (binding: Binding) => Promise<void>,
): Promise<number> {
  const { database } = storage;
  const all = database.selectFrom('subjects').select('subject').orderBy('subject');
  const rows = await (only === undefined ? all : all.where('subject', '=', only)).execute();
  if (only !== undefined && rows.length === 0) {
    throw new SedimentError('not_found', `There is no subject ${JSON.stringify(only)}.`);
  }
  for (const [index, { subject }] of rows.entries()) {
    await nextTurn();
    throwIfAborted(signal);
    await visit({ storage, database, subject, scope: ALL_SCOPES, clock });
    onProgress?.({ step: 'verify', done: index + 1, total: rows.length, label: subject });
  }
  return rows.length;
}
