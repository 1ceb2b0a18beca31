import { peekBatch } from '../../../ledger/work/batches.js';
import { portableSchema } from '../../../models/language/portable-schema.js';
import type { Workspace } from '../../../workspace.js';
import { wholePassage } from '../contract/briefing.js';
import { BATCH_TOKENS, MEMORY_TOKENS } from '../contract/contract-extractor.js';
import { gatherBriefing } from '../contract/gather-briefing.js';
import { extractionPrompt } from '../contract/prompt/extraction-prompt.js';
import { renderBriefing } from '../contract/prompt/render-briefing.js';
import { relevantMemories } from '../contract/relevant-memories.js';
import { requestedReplySchema } from '../contract/reply.js';
import { readBatch } from '../read-batch.js';

export interface OutsidePrompt {
  episodeIds: string[];
  system: string;
  user: string;
  schema: Record<string, unknown>;
}

/** The prompt for the next unread batch, under the store's own ids, for a model that the caller runs. */
export async function promptForOutside(unscoped: Workspace): Promise<OutsidePrompt | null> {
  const next = await peekBatch(unscoped, BATCH_TOKENS);
  if (!next) return null;
  const workspace = { ...unscoped, scope: next.scope };
  const batch = await readBatch(workspace, next.episodeIds);
  const window = { passages: batch.episodes.map(wholePassage), context: batch.context.map(wholePassage) };
  const memories = await relevantMemories(workspace, window.passages, { tokens: MEMORY_TOKENS });
  const briefing = await gatherBriefing(workspace, window, { memories, ids: 'stored' });
  return {
    episodeIds: next.episodeIds,
    system: extractionPrompt(workspace.settings, briefing),
    user: renderBriefing(briefing),
    schema: { ...portableSchema(requestedReplySchema, 'reply') },
  };
}
