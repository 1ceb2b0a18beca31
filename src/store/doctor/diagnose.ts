import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Binding } from '../../ledger/binding.js';
import { rebuildSubject } from '../../ledger/rebuild.js';
import { verifySubject } from '../../ledger/verify.js';
import { SedimentError, throwIfAborted } from '../../memory/errors.js';
import { parseInput } from '../../memory/parse-input.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { type Area, areas, type Check, type Diagnosis } from '../../memory/reports/status.js';
import { ALL_SCOPES } from '../../memory/vocabulary.js';
import { FORMAT } from '../../storage/migrations/migrate.js';
import { isScrubOwed } from '../../storage/scrubs.js';
import { readSnapshot } from '../../storage/snapshot.js';
import type { Storage } from '../../storage/storage.js';
import {
  type DoctorOptions,
  doctorOptionsSchema,
  longRunningShape,
  type RebuildOptions,
  rebuildOptionsSchema,
} from '../schemas.js';
import { check, checkModels, type ModelHost } from './check-models.js';

const MAX_FINDINGS = 100;

const RESTORE =
  'Restore a backup. Failing that, export each subject and import it into a new store, which leaves out what is damaged.';

const AREAS: Record<Area, { ifOk: string; ifFaulty: string; status: Check['status']; remedy: string }> = {
  chains: {
    ifOk: 'Every change has its decision.',
    ifFaulty: 'Histories are damaged.',
    status: 'failed',
    remedy: RESTORE,
  },
  evidence: {
    ifOk: 'Every quote matches its source.',
    ifFaulty: 'Evidence is damaged.',
    status: 'failed',
    remedy: RESTORE,
  },
  indexes: {
    ifOk: 'They match the records.',
    ifFaulty: 'They differ from the records.',
    status: 'failed',
    remedy: 'Run "sediment --subject ID doctor --rebuild".',
  },
  work: {
    ifOk: 'Nothing is stuck.',
    ifFaulty: 'Some messages are searchable, but have not been read for memories.',
    status: 'warning',
    remedy:
      'Run "sediment --subject ID consolidate --retry". If a record is missing, run "doctor --rebuild" first.',
  },
};

export async function diagnose(
  host: Host & ModelHost,
  options: DoctorOptions & LongRunning,
): Promise<Diagnosis> {
  const request = parseInput(doctorOptionsSchema.extend(longRunningShape), options, 'options');
  const database = await checkDatabase(host.storage);
  const checks = [database, ...(request.models ? await checkModels(host, request) : [])];
  // If the database file is damaged, checks of its rows would be unreliable.
  if (database.status === 'failed') return { ok: false, subjects: 0, checks };

  const found = new Map(areas.map((area) => [area, [] as Check['findings']]));
  const subjects = await eachSubject(host, request, async (binding) => {
    for (const { area, ...finding } of await verifySubject(binding)) {
      const kept = found.get(area) ?? [];
      if (kept.length < MAX_FINDINGS) kept.push(finding);
    }
  });
  for (const [area, findings] of found) {
    const { ifOk, ifFaulty, status, remedy } = AREAS[area];
    checks.push(
      findings.length === 0
        ? check(area, 'ok', ifOk)
        : { ...check(area, status, ifFaulty, remedy), findings },
    );
  }
  return { ok: checks.every(({ status }) => status !== 'failed'), subjects, checks };
}

async function checkDatabase(storage: Storage): Promise<Check> {
  const { version, bytes, damage, risks } = await readSnapshot(storage, storage.dialect.inspect);
  const detail = `${storage.dialect.location}: ${version}, format ${FORMAT}, ${(bytes / 1e6).toFixed(1)} MB.`;
  if (damage.length > 0)
    return check('database', 'failed', [detail, ...damage].join(' '), 'Restore a backup.');
  if (await isScrubOwed(storage))
    risks.push('The bytes of erased text are still to be cleared from its files.');
  return check('database', risks.length > 0 ? 'warning' : 'ok', [detail, ...risks].join(' '));
}

export async function rebuild(
  host: Host,
  options: RebuildOptions & LongRunning,
): Promise<{ subjects: number }> {
  const request = parseInput(rebuildOptionsSchema.extend(longRunningShape), options, 'options');
  return { subjects: await eachSubject(host, request, (binding) => rebuildSubject(binding, request.signal)) };
}

export type Host = Pick<Binding, 'storage' | 'clock'>;

/** Visits the requested subject, or every subject including empty ones. Returns how many it visited. */
async function eachSubject(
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
