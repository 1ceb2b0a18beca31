import { SedimentError } from '../../memory/errors.js';
import type { Job, JobInput, JobResult, JobStatus } from '../../memory/records/review.js';
import { toIso } from '../../memory/time.js';
import type { JobRow } from '../../storage/tables.js';
import { type Binding, canSee, nowMs, transact } from '../binding.js';
import { digest, newId } from '../keys.js';
import { selectFrom, updateTable } from '../queries.js';
import { isLeased } from './lease.js';

export type Runner = JobRow['runner'];

/** An external agent's job expires after this long, in case the agent stops without ending it. */
const CALLER_JOB_MS = 60 * 60_000;

/** The subject's one job that is under way, in whatever scope. */
export async function readOpenJob(binding: Binding): Promise<{ job: Job; runner: Runner } | undefined> {
  const row = await jobsOf(binding).where('status', '=', 'open').executeTakeFirst();
  if (!row) return undefined;
  const job = await toJob(binding, row);
  return job.status === 'open' ? { job, runner: row.runner } : undefined;
}

export async function requireJob(binding: Binding, id: string): Promise<Job> {
  const row = await jobsOf(binding).where('id', '=', id).executeTakeFirst();
  if (row && canSee(binding, row.scope)) return toJob(binding, row);
  throw new SedimentError('not_found', `There is no job ${JSON.stringify(id)}.`);
}

/** The jobs that were given exactly this subject and ordered batch, newest first. */
export async function jobsWithInput(binding: Binding, input: JobInput, runner: Runner): Promise<Job[]> {
  const rows = await jobsOf(binding)
    .where('batchKey', '=', batchKeyOf(input))
    .where('runner', '=', runner)
    .orderBy('id', 'desc')
    .execute();
  return Promise.all(rows.filter(({ scope }) => canSee(binding, scope)).map((row) => toJob(binding, row)));
}

/** Opens a job. The caller has checked, in the same transaction, that no other is under way. */
export async function insertJob(
  binding: Binding,
  { scope, runner, candidateIds }: { scope: string; runner: Runner; candidateIds: string[] },
): Promise<Job> {
  const { database, subject } = binding;
  await openJobs(binding)
    .set({ status: 'cancelled', endedAt: nowMs(binding) })
    .execute();
  const row: JobRow = {
    subject,
    id: newId('j'),
    scope,
    runner,
    status: 'open',
    candidateIds: JSON.stringify(candidateIds),
    batchKey: batchKeyOf({ subject_id: subject, candidate_ids: candidateIds }),
    result: null,
    createdAt: nowMs(binding),
    endedAt: null,
  };
  await database.insertInto('jobs').values(row).execute();
  return toJob(binding, row);
}

/** A job ends once. After that, neither its status nor its result changes. */
export function endJob(binding: Binding, id: string, status: JobStatus, result?: JobResult): Promise<void> {
  return transact(binding, async (binding) => {
    await openJobs(binding)
      .where('id', '=', id)
      .set({ status, result: result ? JSON.stringify(result) : null, endedAt: nowMs(binding) })
      .execute();
  });
}

export async function cancelJob(binding: Binding, id: string): Promise<Job> {
  await requireJob(binding, id);
  await endJob(binding, id, 'cancelled');
  return requireJob(binding, id);
}

function jobsOf(binding: Binding) {
  return selectFrom(binding, 'jobs').selectAll();
}

function openJobs(binding: Binding) {
  return updateTable(binding, 'jobs').where('status', '=', 'open');
}

function batchKeyOf({ subject_id, candidate_ids }: JobInput): string {
  return digest(JSON.stringify([subject_id, candidate_ids]));
}

async function toJob(binding: Binding, row: JobRow): Promise<Job> {
  return {
    id: row.id,
    scope: row.scope,
    status: row.status === 'open' && (await isAbandoned(binding, row)) ? 'cancelled' : row.status,
    input: { subject_id: row.subject, candidate_ids: JSON.parse(row.candidateIds) },
    result: row.result === null ? null : JSON.parse(row.result),
    createdAt: toIso(row.createdAt),
    endedAt: toIso(row.endedAt),
  };
}

/**
 * Whether an open job's runner is gone. The built-in agent runs under the subject's lease, so its job ends with the
 * lease.
 */
async function isAbandoned(binding: Binding, { runner, createdAt }: JobRow): Promise<boolean> {
  if (runner === 'caller') return nowMs(binding) > createdAt + CALLER_JOB_MS;
  return !(await isLeased(binding));
}
