import { canSee, transact } from '../../ledger/binding.js';
import { loadCandidates } from '../../ledger/candidates.js';
import { endJob, insertJob, type Runner, readOpenJob } from '../../ledger/work/jobs.js';
import { lastWaitingCandidate, pendingUpTo } from '../../ledger/work/queue.js';
import { SedimentError } from '../../memory/errors.js';
import type { Job } from '../../memory/records/review.js';
import { isRuleItem } from '../../memory/rules/trust.js';
import type { Workspace } from '../../workspace.js';
import { decideCandidate } from '../policy/decide-candidate.js';
import type { Ruling } from '../policy/rulings.js';
import { screenCandidate } from '../policy/screen-candidate.js';

interface JobRequest {
  runner: Runner;
  limit: number;
  /** The newest candidate to take. Defaults to the newest there is now. */
  last?: string;
  /** Hears of each candidate that was settled or held before any agent saw it. */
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

/** One job at a time. An outside agent that lost its connection gets its job back. */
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
