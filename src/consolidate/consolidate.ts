import { asOwner, type Binding, nowMs, readRevision, transact } from '../ledger/binding.js';
import { loadCandidates } from '../ledger/candidates.js';
import { listFailedBatches, retryBatches } from '../ledger/work/batches.js';
import { readOpenJob } from '../ledger/work/jobs.js';
import { acquireLease, type Lease, readLeaseToken } from '../ledger/work/lease.js';
import {
  countPendingEpisodes,
  type Deferral,
  hasEpisodesDue,
  lastQueuedEpisode,
  lastWaitingCandidate,
  markDue,
  measureUnbatched,
  pendingUpTo,
} from '../ledger/work/queue.js';
import { hasCode, isModelFailure, SedimentError, throwIfAborted } from '../memory/errors.js';
import type { LongRunning } from '../memory/reports/progress.js';
import type { ConsolidationReport } from '../memory/reports/status.js';
import { embedPending } from '../recall/embed-pending.js';
import { refreshProfiles } from '../recall/profile/read-profile.js';
import type { Workspace } from '../workspace.js';
import { decideCandidates } from './decide.js';
import { extractNextBatch } from './extraction/batch.js';
import { refreshSurfaces } from './surface.js';
import { Tally } from './tally.js';

export interface ConsolidateOptions extends LongRunning {
  /** Tries failed and parked batches, and failed surfaces, again now. */
  retry?: boolean;
  /** Leaves new messages unread while they wait for a fuller batch. */
  batched?: boolean;
}

/** Does the work that a subject has pending now. What arrives later is left, so it ends however busy the subject is. */
export async function consolidate(
  scoped: Workspace,
  options: ConsolidateOptions = {},
): Promise<ConsolidationReport> {
  const workspace = asOwner(scoped);
  if (options.retry) await transact(workspace, retryBatches);
  const lastEpisodeId = await lastQueuedEpisode(workspace);
  const tally = new Tally();
  for (;;) {
    const lease = await awaitTurn(workspace, lastEpisodeId, options.signal);
    try {
      return await workTurn(workspace, { ...options, lease, lastEpisodeId, tally });
    } catch (error) {
      // This worker stalled and lost the lease to another. It queues again, so that the call still ends with the work
      // done.
      if (!hasCode(error, 'lease_lost')) throw error;
    }
  }
}

/**
 * Waits for the subject's lease. On a busy subject other workers may win it every time. So the wait also ends, with no
 * lease, once the episodes up to `lastEpisodeId` have been read and the worker that read them has released it.
 */
function awaitTurn(
  binding: Binding,
  lastEpisodeId: string,
  signal?: AbortSignal,
): Promise<Lease | undefined> {
  let lastReader: string | null = null;
  return acquireLease(binding, signal, async () => {
    const isRead = !(await hasEpisodesDue(binding, lastEpisodeId));
    const holder = await readLeaseToken(binding);
    if (isRead && lastReader !== null && holder !== null && holder !== lastReader) return true;
    if (isRead) lastReader ??= holder;
    return false;
  });
}

/**
 * After this many failed batches in a row the model is probably at fault, so the run pauses and spares the others'
 * attempts.
 */
const FAILURES_BEFORE_PAUSE = 3;

/** How long background workers leave a subject alone after a pause. */
const PAUSE_MS = 5 * 60_000;

export interface WorkOptions extends LongRunning {
  /** The subject's lease, which `workTurn` releases. Undefined if other workers have already read the episodes. */
  lease: Lease | undefined;
  /** The newest episode to read. Defaults to the newest there is now. */
  lastEpisodeId?: string;
  /** Stops after this many batches, so that a worker can serve other subjects. */
  maxBatches?: number;
  /** Counts that the caller has gathered so far, which the report adds to. */
  tally?: Tally;
  /** Builds failed surfaces again. */
  retry?: boolean;
  /** Leaves new episodes unread while they wait for a fuller batch. They still get their vectors. */
  batched?: boolean;
}

type Run = WorkOptions & { workspace: Workspace; tally: Tally; lastEpisodeId: string };

/** One pass over a subject's pending work, in every scope: extracts, decides, embeds and rebuilds surfaces. */
export async function workTurn(scoped: Workspace, options: WorkOptions): Promise<ConsolidationReport> {
  const workspace = asOwner(scoped);
  const { lease, tally = new Tally() } = options;
  let paused: ConsolidationReport['paused'] = null;
  let finishedAt: number | undefined;
  let waitMs = 0;
  let deferral: Deferral | undefined;
  try {
    const lastEpisodeId = options.lastEpisodeId ?? (await lastQueuedEpisode(workspace));
    const run: Run = { ...options, workspace, tally, lastEpisodeId };
    // Embedding runs in worker threads, so it goes on beside the reading.
    const [read, embedded] = await Promise.allSettled([readPending(run), embed(run)]);
    if (read.status === 'rejected') paused = asPause(read.reason);
    if (embedded.status === 'rejected') throw embedded.reason;

    const revision = await readRevision(workspace);
    await embed(run);
    if (!paused && !(await hasReadingDue(run))) {
      tally.note(await refreshSurfaces(workspace, options));
      tally.note(await refreshProfiles(workspace, options));
    }
    if (options.batched) waitMs = await batchWaitMs(workspace);
    if (waitMs > 0) deferral = { lastEpisodeId, until: nowMs(workspace) + waitMs };
    finishedAt = revision;
  } finally {
    const notBefore = paused ? nowMs(workspace) + PAUSE_MS : 0;
    const pausedBy = paused?.code ?? null;
    await lease?.release({ unfinished: finishedAt === undefined, notBefore, deferral, pausedBy });
  }
  // A change made after the last step leaves nothing in the queues, but still needs its vectors and a surface.
  if (!paused && (await readRevision(workspace)) !== finishedAt) await transact(workspace, markDue);
  const pending = await countPendingEpisodes(workspace);
  return {
    ...tally.summary(),
    pending,
    failedBatches: await listFailedBatches(workspace),
    paused,
    ...(options.batched && pending > 0 && { waitMs }),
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
  // With no lease, other workers did the extraction. The policy can still decide what they left, but an agent's job
  // needs the lease.
  if (!lease) return decider === 'agent' ? undefined : decidePending(workspace, tally, run);

  const total = onProgress ? await countPendingEpisodes(workspace) : 0;
  let failures = 0;
  if (decider === 'agent') await (await import('./agent/decide-by-agent.js')).rereadStale(workspace);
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

/** A model's failure pauses the work and goes in the report. Any other error is thrown. */
function asPause(error: unknown): ConsolidationReport['paused'] {
  if (isModelFailure(error)) {
    return { code: error.code, message: error.message };
  }
  throw error;
}

const CANDIDATES_AT_ONCE = 100;

/** Hands the candidates that are pending now to the store's decider. */
export async function decidePending(workspace: Workspace, tally: Tally, options: LongRunning): Promise<void> {
  const { settings, engine } = workspace;
  if (settings.decider === 'external') return;
  if (settings.decider !== 'agent' || !engine.agent) return decideByPolicy(workspace, tally, options);
  const { decideByAgent } = await import('./agent/decide-by-agent.js');
  return decideByAgent(workspace, engine.agent, tally, options);
}

/** Oldest first, passing over those that an external agent's job has taken. */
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

/** A call's instructions cost as much as dozens of messages, so it pays to gather about a session's worth. */
const MESSAGES = 50;
/** Longer than most pauses within a conversation. */
const QUIET_MS = 2 * 60_000;
/** Bounds the wait when messages keep trickling in, or a program always exits before the quiet spell ends. */
const LONGEST_WAIT_MS = 30 * 60_000;

/** How long new messages should still wait for others to share their batch. 0 when they are ready, or there are none. */
async function batchWaitMs(workspace: Workspace): Promise<number> {
  const { engine, settings } = workspace;
  const { messages = MESSAGES, quietMs = engine.isMetered ? QUIET_MS : 0 } = settings.batch ?? {};
  if (quietMs === 0) return 0;
  const queue = await measureUnbatched(workspace, messages);
  if (!queue || queue.messages >= messages || queue.tokens >= engine.batchTokens) return 0;
  const now = nowMs(workspace);
  const readyAt = Math.min(queue.lastAt + quietMs, queue.firstAt + Math.max(quietMs, LONGEST_WAIT_MS));
  // A writer's clock may be ahead of ours.
  return Math.max(0, Math.min(readyAt - now, quietMs));
}
