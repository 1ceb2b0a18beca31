import { asOwner, nowMs, readRevision, transact } from '../ledger/binding.js';
import { describeFailure } from '../ledger/status.js';
import { listFailedBatches } from '../ledger/work/batches.js';
import type { Lease } from '../ledger/work/lease.js';
import {
  countPendingEpisodes,
  type Deferral,
  hasEpisodesDue,
  lastQueuedEpisode,
  markDue,
} from '../ledger/work/queue.js';
import { isModelFailure, SedimentError, throwIfAborted } from '../memory/errors.js';
import type { LongRunning } from '../memory/reports/progress.js';
import type { ConsolidationReport } from '../memory/reports/status.js';
import { embedPending } from '../recall/embed-pending.js';
import { refreshProfiles } from '../recall/profile/read-profile.js';
import type { Workspace } from '../workspace.js';
import { batchWaitMs } from './batching.js';
import { decidePending } from './decide-pending.js';
import { extractNextBatch } from './extraction/batch.js';
import { refreshSurfaces } from './surface/build-surface.js';
import { Tally } from './tally.js';

/** So many failures in a row point to the model rather than to the batches, whose attempts are then spared. */
const FAILURES_BEFORE_PAUSE = 3;

/** How long background workers leave a subject alone after a pause. */
const PAUSE_MS = 5 * 60_000;

export interface Turn extends LongRunning {
  /** It is released here. There is none if other workers have done the reading. */
  lease: Lease | undefined;
  /** The newest episode to read. Defaults to the newest there is now. */
  lastEpisodeId?: string;
  /** Stops after this many batches, so that a worker can serve other subjects. */
  maxBatches?: number;
  /** What the caller has done already. */
  tally?: Tally;
  /** Builds failed surfaces again. */
  retry?: boolean;
  /** Leaves new episodes unread while they wait for a fuller batch. They still get their vectors. */
  batched?: boolean;
}

type Run = Turn & { workspace: Workspace; tally: Tally; lastEpisodeId: string };

/** One turn at a subject, in every scope: reads episodes, decides candidates, and makes vectors and surfaces. */
export async function workTurn(scoped: Workspace, turn: Turn): Promise<ConsolidationReport> {
  const workspace = asOwner(scoped);
  const { lease, tally = new Tally() } = turn;
  let paused: ConsolidationReport['paused'] = null;
  let finishedAt: number | undefined;
  let waitMs = 0;
  let deferral: Deferral | undefined;
  try {
    const lastEpisodeId = turn.lastEpisodeId ?? (await lastQueuedEpisode(workspace));
    const run: Run = { ...turn, workspace, tally, lastEpisodeId };
    // Embedding runs in worker threads, so it goes on beside the reading.
    const [read, embedded] = await Promise.allSettled([readPending(run), embed(run)]);
    if (read.status === 'rejected') paused = asPause(read.reason);
    if (embedded.status === 'rejected') throw embedded.reason;

    const revision = await readRevision(workspace);
    await embed(run);
    if (!paused && !(await hasReadingDue(run))) {
      tally.note(await refreshSurfaces(workspace, turn));
      tally.note(await refreshProfiles(workspace, turn));
    }
    if (turn.batched) waitMs = await batchWaitMs(workspace);
    if (waitMs > 0) deferral = { lastEpisodeId, until: nowMs(workspace) + waitMs };
    finishedAt = revision;
  } finally {
    const notBefore = paused ? nowMs(workspace) + PAUSE_MS : 0;
    const pausedBy = paused?.code ?? null;
    await lease?.release({ unfinished: finishedAt === undefined, notBefore, deferral, pausedBy });
  }
  // A change that came behind the last step leaves nothing in the queues, but still needs its vectors and a surface.
  if (!paused && (await readRevision(workspace)) !== finishedAt) await transact(workspace, markDue);
  const pending = await countPendingEpisodes(workspace);
  return {
    ...tally.summary(),
    pending,
    failedBatches: (await listFailedBatches(workspace)).map((batch) =>
      describeFailure(batch, batch.episodes),
    ),
    paused,
    ...(turn.batched && pending > 0 && { waitMs }),
  };
}

async function hasReadingDue({ workspace, lastEpisodeId, batched }: Run): Promise<boolean> {
  const retriesOnly = batched && (await batchWaitMs(workspace)) > 0;
  return hasEpisodesDue(workspace, lastEpisodeId, { retriesOnly });
}

/** Each batch is decided before the next is read, so that the next can build on it. */
async function readPending(run: Run): Promise<void> {
  const { workspace, lease, tally, signal, onProgress, maxBatches = Infinity } = run;
  const { decider } = workspace.settings;
  // Others did the reading. The policy can decide what they may have left, but an agent's job needs the lease.
  if (!lease) return decider === 'agent' ? undefined : decidePending(workspace, tally, run);

  const total = onProgress ? await countPendingEpisodes(workspace) : 0;
  let failures = 0;
  if (decider === 'agent') await (await import('./jobs/decide-by-agent.js')).rereadStale(workspace);
  await decidePending(workspace, tally, run);
  for (let batches = 0; batches < maxBatches && (await hasReadingDue(run)); batches++) {
    throwIfAborted(signal);
    const result = await extractNextBatch(workspace, { lease, tally, signal, onProgress });
    if (result === 'none') return;
    failures = result === 'failed' ? failures + 1 : 0;
    if (failures === FAILURES_BEFORE_PAUSE) {
      throw new SedimentError(
        'model_unavailable',
        `${failures} batches in a row failed, so the rest were left for later.`,
      );
    }
    await decidePending(workspace, tally, run);
    const done = tally.counts.episodes;
    onProgress?.({ step: 'extract', done, total: Math.max(done, total) });
  }
}

async function embed({ workspace, tally, signal, onProgress }: Run): Promise<void> {
  const { embedded, notices } = await embedPending(workspace, { signal, onProgress });
  tally.counts.embedded += embedded;
  tally.note(notices);
}

/** A model's trouble is reported, and the work waits. Anything else is the caller's to see. */
function asPause(error: unknown): ConsolidationReport['paused'] {
  if (isModelFailure(error)) {
    return { code: error.code, message: error.message };
  }
  throw error;
}
