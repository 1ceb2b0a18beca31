import { loadCandidates, readReceipt, waitingCandidateIds } from '../../ledger/candidates.js';
import { setAside } from '../../ledger/staging.js';
import { endJob, jobsWithInput } from '../../ledger/work/jobs.js';
import { lastWaitingCandidate } from '../../ledger/work/queue.js';
import { hasCode, messageOf } from '../../memory/errors.js';
import { type Job, LARGEST_BATCH } from '../../memory/records/review.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { LanguageModel } from '../../models/language/language-model.js';
import type { Workspace } from '../../workspace.js';
import { reread } from '../review/reread.js';
import type { Tally } from '../tally.js';
import { startJob } from './start-job.js';
import { runToolLoop } from './tool-loop.js';

/** The model must copy the whole batch into its result, and small ones lose their way in a long one. */
const BATCH_SIZE = 20;

/** After so many jobs on one batch that decide nothing, a person is asked, so that later work can go on. */
const MOST_ATTEMPTS = 5;

/** Runs jobs with the store's own model on the candidates that are pending now. The caller holds the subject's lease. */
export async function decideByAgent(
  workspace: Workspace,
  model: LanguageModel,
  tally: Tally,
  { signal, onProgress }: LongRunning,
): Promise<void> {
  const last = await lastWaitingCandidate(workspace);
  for (let done = 0; ; ) {
    const job = await nextJob(workspace, last, tally);
    if (!job) return;
    onProgress?.({ step: 'decide', done, total: null });
    try {
      await runToolLoop(model, { workspace: { ...workspace, scope: job.scope }, jobId: job.id, signal }, job);
    } catch (error) {
      const isModelsFault = hasCode(error, 'model_output', 'model_truncated');
      await endJob(workspace, job.id, isModelsFault ? 'failed' : 'cancelled');
      if (!isModelsFault || !(await mayMoveOn(workspace, job))) throw error;
      tally.note([messageOf(error)]);
    } finally {
      await countOutcomes(workspace, job, tally);
    }
    done += job.input.candidate_ids.length;
  }
}

/** Proposals that went stale in earlier runs are staged afresh, for the agent to judge against memory as it is now. */
export async function rereadStale(workspace: Workspace): Promise<void> {
  const ids = await waitingCandidateIds(workspace, { statuses: ['stale'], limit: LARGEST_BATCH });
  for (const candidate of await loadCandidates(workspace, ids)) {
    try {
      await reread(workspace, candidate, { requestId: `reread:${candidate.id}`, decider: 'agent' });
    } catch (error) {
      const settledMeanwhile = hasCode(error, 'candidate_resolved', 'not_found');
      if (!settledMeanwhile) throw error;
    }
  }
}

async function nextJob(workspace: Workspace, last: string, tally: Tally): Promise<Job | null> {
  try {
    return await startJob(workspace, {
      runner: 'host',
      limit: BATCH_SIZE,
      last,
      onScreened: (outcome) => tally.count(outcome),
    });
  } catch (error) {
    if (!hasCode(error, 'job_conflict')) throw error;
    tally.note([`Candidates wait. ${error.message}`]);
    return null;
  }
}

/** After a failed job: whether it left nothing undecided, or what it left is now held for a person. */
async function mayMoveOn(workspace: Workspace, { input }: Job): Promise<boolean> {
  const left = (await loadCandidates(workspace, input.candidate_ids)).filter(
    ({ status }) => status === 'pending',
  );
  const failures = (await jobsWithInput(workspace, input, 'host')).filter(
    ({ status }) => status === 'failed',
  );
  if (left.length > 0 && failures.length < MOST_ATTEMPTS) return false;
  for (const { id } of left)
    await setAside(workspace, id, 'held', `The agent failed to decide it in ${MOST_ATTEMPTS} jobs.`);
  return true;
}

async function countOutcomes(workspace: Workspace, { input }: Job, tally: Tally): Promise<void> {
  for (const { id, status, holdReason } of await loadCandidates(workspace, input.candidate_ids)) {
    const receipt = await readReceipt(workspace, id);
    if (receipt) tally.count(receipt);
    else if (status !== 'pending') tally.count({ action: 'held', reason: holdReason ?? '' });
  }
}
