import { loadEpisodes, loadTurnsAround } from '../../ledger/episodes/read-episodes.js';
import { stageCandidates } from '../../ledger/staging.js';
import { claimBatch, failBatch, returnBatch, splitBatch } from '../../ledger/work/batches.js';
import type { Lease } from '../../ledger/work/lease.js';
import { dequeueEpisodes } from '../../ledger/work/queue.js';
import { stagedByEarlierAttempts } from '../../ledger/work/rereads.js';
import { groupBy, idsOf } from '../../memory/collections.js';
import { hasCode, messageOf, SedimentError, throwIfAborted } from '../../memory/errors.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { Batch, Extraction } from '../../roles.js';
import type { Workspace } from '../../workspace.js';
import type { Tally } from '../tally.js';
import { FALLBACK_NOTICE, readInsteadOfModel, withoutRepeats } from './local-fallback.js';

/** Claims one batch, has it read, and stages the result. A failure leaves its episodes queued. */
export async function extractNextBatch(
  workspace: Workspace,
  { lease, tally, signal, onProgress }: { lease: Lease; tally: Tally } & LongRunning,
): Promise<'read' | 'failed' | 'none'> {
  const { extract, batchTokens } = workspace.engine;
  const claimed = await lease.fenced(workspace, (workspace) => claimBatch(workspace, batchTokens));
  if (!claimed) return 'none';
  const scoped = { ...workspace, scope: claimed.scope };
  const batch = await readBatch(scoped, claimed.episodeIds);
  const earlier = claimed.lastError === null ? [] : await stagedByEarlierAttempts(scoped, claimed.episodeIds);

  let extraction: Extraction;
  try {
    extraction = withoutRepeats(await extract(scoped, batch, { signal, onProgress }), batch, earlier);
  } catch (error) {
    if (signal?.aborted || hasCode(error, 'model_denied', 'budget_exceeded')) {
      await lease.fenced(workspace, (workspace) => returnBatch(workspace, claimed));
      throwIfAborted(signal);
      throw error;
    }
    if (hasCode(error, 'model_truncated') && claimed.episodeIds.length > 1) {
      await lease.fenced(workspace, (workspace) => splitBatch(workspace, claimed));
      return 'read';
    }
    // The batch stays queued for the model. Until it is read, the store has what the local engine finds in it.
    const isBadReply = hasCode(error, 'model_output', 'model_truncated');
    const candidates = isBadReply && earlier.length === 0 ? await readInsteadOfModel(scoped, batch) : [];
    await lease.fenced(scoped, async (workspace) => {
      if (candidates.length > 0)
        await stageExtraction(
          workspace,
          batch,
          { candidates, rejected: [], notices: [FALLBACK_NOTICE] },
          tally,
        );
      await failBatch(workspace, claimed, messageOf(error));
    });
    return 'failed';
  }
  await lease.fenced(scoped, async (workspace) => {
    if (!(await completeBatch(workspace, batch, extraction, tally))) await returnBatch(workspace, claimed);
  });
  return 'read';
}

/** How many earlier turns go with a batch: enough to see what a reply answers, or whom a pronoun means. */
const CONTEXT_TURNS = 3;

export async function readBatch(workspace: Workspace, episodeIds: string[]): Promise<Batch> {
  const episodes = await loadEpisodes(workspace, episodeIds);
  const context: Batch['context'] = [];
  for (const [first] of groupBy(episodes, ({ conversation }) => conversation).values()) {
    if (first && first.position > 0)
      context.push(...(await loadTurnsAround(workspace, first, { before: CONTEXT_TURNS, after: -1 })));
  }
  return { episodes, context };
}

/**
 * Stages what was extracted and marks the batch read. Call it inside a transaction. If any of the text was erased
 * while it was being read, nothing is staged, the rest stays queued, and this gives false.
 */
export async function completeBatch(
  workspace: Workspace,
  batch: Batch,
  extraction: Extraction,
  tally: Tally,
): Promise<boolean> {
  if (!(await stageExtraction(workspace, batch, extraction, tally))) return false;
  tally.counts.episodes += batch.episodes.length;
  await dequeueEpisodes(workspace, idsOf(batch.episodes));
  return true;
}

async function stageExtraction(
  workspace: Workspace,
  batch: Batch,
  extraction: Extraction,
  tally: Tally,
): Promise<boolean> {
  const read = [...batch.context, ...batch.episodes];
  const stored = await loadEpisodes(workspace, idsOf(read));
  if (!read.every(({ text }, index) => stored[index]?.text === text)) return false;

  for (const staged of await stageCandidates(workspace, extraction.candidates)) {
    if (staged instanceof SedimentError) tally.count({ action: 'invalid', reason: staged.message });
    else if (staged.status === 'held') tally.count({ action: 'held', reason: staged.holdReason ?? '' });
  }
  for (const { reason } of extraction.rejected) tally.count({ action: 'invalid', reason });
  tally.note(extraction.notices);
  return true;
}
