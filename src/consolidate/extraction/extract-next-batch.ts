import { claimBatch, failBatch, returnBatch, splitBatch } from '../../ledger/work/batches.js';
import type { Lease } from '../../ledger/work/lease.js';
import { hasCode, messageOf, throwIfAborted } from '../../memory/errors.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import type { Extraction } from '../../roles.js';
import type { Workspace } from '../../workspace.js';
import type { Tally } from '../tally.js';
import { completeBatch, readBatch } from './read-batch.js';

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

  let extraction: Extraction;
  try {
    extraction = await extract(scoped, batch, { signal, onProgress });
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
    await lease.fenced(workspace, (workspace) => failBatch(workspace, claimed, messageOf(error)));
    return 'failed';
  }
  await lease.fenced(scoped, async (workspace) => {
    if (!(await completeBatch(workspace, batch, extraction, tally))) await returnBatch(workspace, claimed);
  });
  return 'read';
}
