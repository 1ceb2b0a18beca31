import { asOwner, nowMs, transact } from '../ledger/binding.js';
import { describeFailure } from '../ledger/read-status.js';
import { listFailedBatches, retryBatches } from '../ledger/work/batches.js';
import { acquireLease, type Lease } from '../ledger/work/lease.js';
import { countPendingEpisodes } from '../ledger/work/queue.js';
import { isModelFailure, SedimentError, throwIfAborted } from '../memory/errors.js';
import type { LongRunning } from '../memory/progress.js';
import type { ConsolidationReport } from '../memory/status.js';
import { embedPending } from '../recall/embed-pending.js';
import type { Workspace } from '../workspace.js';
import { decidePending } from './decide-pending.js';
import { extractNextBatch } from './extraction/extract-next-batch.js';
import { refreshSurfaces } from './surface/build-surface.js';
import { Tally } from './tally.js';

/** So many failures in a row point to the model rather than to the batches, whose attempts are then spared. */
const FAILURES_BEFORE_PAUSE = 3;

/** How long background workers leave a subject alone after a pause. */
const PAUSE_MS = 5 * 60_000;

export interface ConsolidateOptions extends LongRunning {
  /** Tries failed and parked batches again now. */
  retry?: boolean;
  /** A lease that the caller has taken. It is released here. */
  lease?: Lease;
  /** Stops after this many batches, so that a worker can serve other subjects. */
  maxBatches?: number;
  /** Runs under the lease, before any other work. */
  first?(lease: Lease, tally: Tally): Promise<void>;
}

/** Does a subject's pending work, in every scope: reads new episodes, decides candidates and makes vectors. */
export async function consolidate(
  scoped: Workspace,
  options: ConsolidateOptions = {},
): Promise<ConsolidationReport> {
  const workspace = asOwner(scoped);
  const tally = new Tally();
  const lease = options.lease ?? (await acquireLease(workspace, options.signal));
  let paused: ConsolidationReport['paused'] = null;
  let unfinished = true;
  try {
    await options.first?.(lease, tally);
    if (options.retry) await transact(workspace, retryBatches);
    // Embedding runs in worker threads, so it goes on beside the reading.
    const [read, embedded] = await Promise.allSettled([
      readPending(workspace, lease, tally, options),
      embed(workspace, tally, options),
    ]);
    if (read.status === 'rejected') paused = asPause(read.reason);
    if (embedded.status === 'rejected') throw embedded.reason;
    await embed(workspace, tally, options);
    if (read.status === 'fulfilled' && read.value === 'finished')
      tally.note(await refreshSurfaces(workspace, options));
    unfinished = false;
  } finally {
    await lease.release({ unfinished, notBefore: paused ? nowMs(workspace) + PAUSE_MS : 0 });
  }
  return {
    ...tally.summary(),
    pending: await countPendingEpisodes(workspace),
    failedBatches: (await listFailedBatches(workspace)).map((batch) =>
      describeFailure(batch, batch.episodes),
    ),
    paused,
  };
}

/** Each batch is decided before the next is read, so that the next can build on it. */
async function readPending(
  workspace: Workspace,
  lease: Lease,
  tally: Tally,
  options: ConsolidateOptions,
): Promise<'finished' | 'more'> {
  const { signal, onProgress, maxBatches = Infinity } = options;
  const total = onProgress ? await countPendingEpisodes(workspace) : 0;
  let failures = 0;
  if (workspace.settings.decider === 'agent')
    await (await import('./jobs/decide-by-agent.js')).rereadStale(workspace);
  await decidePending(workspace, tally, options);
  for (let batches = 0; batches < maxBatches; batches++) {
    throwIfAborted(signal);
    const result = await extractNextBatch(workspace, { lease, tally, signal });
    if (result === 'none') return 'finished';
    failures = result === 'failed' ? failures + 1 : 0;
    if (failures === FAILURES_BEFORE_PAUSE) {
      throw new SedimentError(
        'model_unavailable',
        `${failures} batches in a row failed, so the rest were left for later.`,
      );
    }
    await decidePending(workspace, tally, options);
    const done = tally.counts.episodes;
    onProgress?.({ step: 'extract', done, total: Math.max(done, total) });
  }
  return (await countPendingEpisodes(workspace)) === 0 ? 'finished' : 'more';
}

async function embed(workspace: Workspace, tally: Tally, { signal, onProgress }: LongRunning): Promise<void> {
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
