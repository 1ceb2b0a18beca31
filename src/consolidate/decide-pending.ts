import { loadCandidates } from '../ledger/candidates.js';
import { readOpenJob } from '../ledger/work/jobs.js';
import { lastWaitingCandidate, pendingUpTo } from '../ledger/work/queue.js';
import type { LongRunning } from '../memory/reports/progress.js';
import type { Workspace } from '../workspace.js';
import { decideCandidates } from './policy/decide-candidate.js';
import type { Tally } from './tally.js';

const CANDIDATES_AT_ONCE = 100;

/** Hands the candidates that are pending now to the store's decider. */
export async function decidePending(workspace: Workspace, tally: Tally, options: LongRunning): Promise<void> {
  const { settings, engine } = workspace;
  if (settings.decider === 'external') return;
  if (settings.decider !== 'agent' || !engine.agent) return decideByPolicy(workspace, tally, options);
  const { decideByAgent } = await import('./jobs/decide-by-agent.js');
  return decideByAgent(workspace, engine.agent, tally, options);
}

/** Oldest first, passing over those that an outside agent's job has taken. */
async function decideByPolicy(workspace: Workspace, tally: Tally, { signal }: LongRunning): Promise<void> {
  const last = await lastWaitingCandidate(workspace);
  if (last === '') return;
  for (let after: string | undefined; ; ) {
    const ids = await pendingUpTo(workspace, last, { limit: CANDIDATES_AT_ONCE, after });
    if (ids.length === 0) return;
    after = ids.at(-1);
    const open = await readOpenJob(workspace);
    const taken = open?.runner === 'caller' ? open.job.input.candidate_ids : [];
    const candidates = await loadCandidates(
      workspace,
      ids.filter((id) => !taken.includes(id)),
    );
    for await (const outcome of decideCandidates(workspace, candidates, { signal })) tally.count(outcome);
    if (ids.length < CANDIDATES_AT_ONCE) return;
  }
}
