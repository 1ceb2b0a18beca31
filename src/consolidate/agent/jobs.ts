import { canSee, transact } from '../../ledger/binding.js';
import { loadCandidates } from '../../ledger/candidates.js';
import { setAside } from '../../ledger/staging.js';
import { readStoredSurface } from '../../ledger/surfaces.js';
import {
  endJob,
  insertJob,
  jobsWithInput,
  type Runner,
  readOpenJob,
  requireJob,
} from '../../ledger/work/jobs.js';
import { lastWaitingCandidate, pendingUpTo } from '../../ledger/work/queue.js';
import { SedimentError } from '../../memory/errors.js';
import type { Job, JobInput, JobResult } from '../../memory/records/review.js';
import { isRuleItem } from '../../memory/rules/trust.js';
import type { Workspace } from '../../workspace.js';
import { decideCandidate, type Ruling, screenCandidate } from '../decide.js';
import { isOutdated } from '../stale-proposals.js';
import { buildSurface, type SurfaceOutcome } from '../surface.js';

/** What a tool call runs with. The host sets it, so an agent can't choose another subject. */
export interface ToolContext {
  workspace: Workspace;
  /** Set when the store's own model is the agent. An external agent's job is looked up by subject. */
  jobId?: string;
  signal?: AbortSignal;
}

function runnerOf({ jobId }: ToolContext): Runner {
  return jobId === undefined ? 'caller' : 'host';
}

/** The job that this agent is working on, if any, and the candidates that another agent's job has taken. */
export async function currentJob({ workspace, jobId }: ToolContext): Promise<{ job?: Job; taken: string[] }> {
  const open = await readOpenJob(workspace);
  if (jobId !== undefined && open?.job.id !== jobId)
    throw new SedimentError('job_conflict', `Job ${jobId} has ended.`);
  if (!open) return { taken: [] };
  const isOwn = jobId !== undefined || (open.runner === 'caller' && canSee(workspace, open.job.scope));
  return isOwn ? { job: open.job, taken: [] } : { taken: open.job.input.candidate_ids };
}

interface JobRequest {
  runner: Runner;
  limit: number;
  /** The newest candidate to take. Defaults to the newest there is now. */
  last?: string;
  /** Called for each candidate that is decided or held before the agent sees it. */
  onScreened?: (ruling: Ruling) => void;
}

/** Opens a job on the oldest pending candidates of one scope. Null when there are none. */
export async function startJob(workspace: Workspace, request: JobRequest): Promise<Job | null> {
  const { runner, limit, onScreened } = request;
  const resumed = await resume(workspace, runner);
  if (resumed) return resumed;
  const last = request.last ?? (await lastWaitingCandidate(workspace));
  for (;;) {
    const waiting = await loadCandidates(workspace, await pendingUpTo(workspace, last, { limit }));
    const scope = waiting[0]?.scope;
    if (scope === undefined) return null;

    const candidateIds: string[] = [];
    for (const candidate of waiting.filter((other) => other.scope === scope)) {
      // An agent has nothing to decide about an item of a rule file.
      const screened = await (isRuleItem(candidate) ? decideCandidate : screenCandidate)(
        workspace,
        candidate,
      );
      if (screened) onScreened?.(screened);
      else candidateIds.push(candidate.id);
    }
    if (candidateIds.length === 0) continue;
    return transact(
      workspace,
      async (workspace) =>
        (await resume(workspace, runner)) ?? insertJob(workspace, { scope, runner, candidateIds }),
    );
  }
}

/** A subject has one open job at a time. Gives it back to an external agent that has reconnected. */
async function resume(workspace: Workspace, runner: Runner): Promise<Job | undefined> {
  const open = await readOpenJob(workspace);
  if (!open) return undefined;
  if (open.runner !== runner || !canSee(workspace, open.job.scope))
    throw new SedimentError(
      'job_conflict',
      'Another agent has a job open on this subject. Try again when it has ended.',
    );
  if (runner === 'caller') return open.job;
  // This worker holds the lease, so the one that opened that job is gone.
  await endJob(workspace, open.job.id, 'cancelled');
  return undefined;
}

/** Checks an agent's result against its job, builds the surface, and stores both as the job's result. */
export async function submitResult(
  context: ToolContext,
  { result: input }: { result: JobInput },
): Promise<JobResult> {
  const { workspace, signal } = context;
  const [job] = await jobsWithInput(workspace, input, runnerOf(context));
  if (!job || (context.jobId ?? job.id) !== job.id)
    throw rejection(
      "No job has this subject_id and these candidate_ids. Give the job's own, complete and in order.",
    );
  if (job.result) return job.result;
  requireOpen(job);
  await unresolvedIn(workspace, job);
  const surface = await buildSurface(workspace, job.scope, signal);

  return transact(workspace, async (workspace) => {
    const latest = await requireJob(workspace, job.id);
    if (latest.result) return latest.result;
    requireOpen(latest);
    await checkSurface(workspace, job.scope, surface);
    const unresolved = await unresolvedIn(workspace, job);
    const result: JobResult = {
      ...job.input,
      status: unresolved.length === 0 ? 'accepted' : 'incomplete',
      unresolved_candidate_ids: unresolved,
      surface: { state: surface.state, revision: surface.revision },
    };
    await endJob(workspace, job.id, result.status, result);
    return result;
  });
}

/** The job's held and stale candidates. It rejects the result if any other is still undecided. */
async function unresolvedIn(workspace: Workspace, { input }: Job): Promise<string[]> {
  const unresolved = (await loadCandidates(workspace, input.candidate_ids)).filter(
    ({ status }) => status !== 'resolved',
  );
  const undecided: string[] = [];
  for (const candidate of unresolved.filter(({ status }) => status === 'pending')) {
    if (await isOutdated(workspace, candidate))
      await setAside(workspace, candidate.id, 'stale', 'The memory has changed since this was proposed.');
    else undecided.push(candidate.id);
  }
  if (undecided.length > 0) throw rejection(`Decide these candidates first: ${undecided.join(', ')}.`);
  return unresolved.map(({ id }) => id);
}

/** Rejects the result unless the stored surface is the one that this attempt built, or failed to build. */
async function checkSurface(workspace: Workspace, scope: string, reported: SurfaceOutcome): Promise<void> {
  const { state, revision, row } = await readStoredSurface(workspace, scope, workspace.settings.language);
  if (revision !== reported.revision)
    throw rejection('Memory changed while the surface was being built. Submit again to rebuild it.');
  if (state !== reported.state || (state === 'failed' && row?.failureId !== reported.attemptId))
    throw rejection(
      `This attempt left the surface ${reported.state}, but the store has another outcome. Submit again.`,
    );
}

function requireOpen({ id, status }: Job): void {
  if (status !== 'open') throw rejection(`Job ${id} has ended as ${status}. Its decisions stand.`);
}

function rejection(message: string): SedimentError {
  return new SedimentError('result_rejected', message);
}
