import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { loadCandidates } from '../ledger/staging/read-candidates.js';
import { lastWaitingCandidate, pendingUpTo } from '../ledger/work/backlog.js';
import { readOpenJob } from '../ledger/work/jobs.js';
import { hasCode, throwIfAborted } from '../memory/errors.js';
import type { LongRunning } from '../memory/reports/progress.js';
import { embedClaims } from '../recall/similar-memories.js';
import type { Workspace } from '../workspace.js';
import { decideCandidate } from './policy/decide-candidate.js';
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
    const vectors = await embedClaims(
      workspace,
      candidates.map(({ draft }) => draft.claim),
      signal,
    );
    for (const [index, candidate] of candidates.entries()) {
      // SQLite answers without ever leaving the event loop's turn, which would starve timers and requests.
      await yieldToEvents();
      throwIfAborted(signal);
      try {
        tally.count(await decideCandidate(workspace, candidate, { embedded: vectors[index], signal }));
      } catch (error) {
        const erasedMeanwhile = hasCode(error, 'not_found');
        if (!erasedMeanwhile) throw error;
      }
    }
  }
}
