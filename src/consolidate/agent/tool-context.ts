import { canSee } from '../../ledger/binding.js';
import { type Runner, readOpenJob } from '../../ledger/work/jobs.js';
import { SedimentError } from '../../memory/errors.js';
import type { Job } from '../../memory/records/review.js';
import type { Workspace } from '../../workspace.js';

/** What the host binds a tool call to. */
export interface ToolContext {
  workspace: Workspace;
  /** Set in the host's own loop. An external agent's job is found by its subject. */
  jobId?: string;
  signal?: AbortSignal;
}

export function runnerOf({ jobId }: ToolContext): Runner {
  return jobId === undefined ? 'caller' : 'host';
}

/** The job that this agent is working on, if any, and the candidates that another agent's job has taken. */
export async function jobAtHand({ workspace, jobId }: ToolContext): Promise<{ job?: Job; taken: string[] }> {
  const open = await readOpenJob(workspace);
  if (jobId !== undefined && open?.job.id !== jobId)
    throw new SedimentError('job_conflict', `Job ${jobId} has ended.`);
  if (!open) return { taken: [] };
  const isOwn = jobId !== undefined || (open.runner === 'caller' && canSee(workspace, open.job.scope));
  return isOwn ? { job: open.job, taken: [] } : { taken: open.job.input.candidate_ids };
}
