import { hasCode } from '../../memory/errors.js';
import type { Episode } from '../../memory/records/episode.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import type { LanguageModel } from '../../models/language/language-model.js';
import type { Extraction, Extractor } from '../../roles.js';
import type { Workspace } from '../../workspace.js';
import { isMachineOutput, type Passage, split, wholePassage, windowsOf } from './briefing.js';
import { checkReply, joinRelations } from './check-reply.js';
import { Checker } from './checks/checker.js';
import { gatherBriefing, relevantMemories } from './gather-briefing.js';
import { joinExtractions } from './local-extractor.js';
import { extractionPrompt, renderBriefing } from './prompt.js';
import { replySchema, requestedReplySchema } from './reply.js';

/** Past this a model starts to skim. Below it, the instructions are most of what is paid for. */
export const BATCH_TOKENS = 3_000;
export const MEMORY_TOKENS = 1_000;

/** If the reply to so little text doesn't fit, less text won't help. */
const SMALLEST_PASSAGE_TOKENS = 200;

/** Reads a batch with a general model, in one call. */
export function modelExtractor(model: LanguageModel): { extract: Extractor; batchTokens: number } {
  // A dense batch's reply is about as long as the batch.
  const batchTokens = Math.min(BATCH_TOKENS, Math.floor(model.outputTokens / 2));

  const extract: Extractor = async (workspace, batch, { signal } = {}) => {
    const windows = windowsOf(batch.episodes, batchTokens);
    const parts: Extraction[] = [];
    let context = batch.context.map(wholePassage);
    for (let passages = windows.shift(); passages; passages = windows.shift()) {
      try {
        parts.push(
          await readWindow(workspace, model, { passages, context, isReread: batch.isReread }, signal),
        );
        context = passages.slice(-1);
      } catch (error) {
        // The caller splits a batch, but can't split one message.
        const tokens = Math.max(...passages.map(({ text }) => estimateTokens(text)));
        const divisible = batch.episodes.length === 1 && tokens > SMALLEST_PASSAGE_TOKENS;
        if (!hasCode(error, 'model_truncated') || !divisible) throw error;
        windows.unshift(
          ...passages.flatMap((passage) => split(passage, tokens * 0.6)).map((piece) => [piece]),
        );
      }
    }
    return joinExtractions(batch.episodes, parts);
  };
  return { extract, batchTokens };
}

async function readWindow(
  workspace: Workspace,
  model: LanguageModel,
  window: { passages: Passage[]; context: Passage[]; isReread?: boolean },
  signal: AbortSignal | undefined,
): Promise<Extraction> {
  if (window.passages.every(isMachineOutput)) return { candidates: [], rejected: [], notices: [] };

  const tokens = Math.min(MEMORY_TOKENS, model.inputTokens / 8);
  const memories = window.isReread
    ? []
    : await relevantMemories(workspace, window.passages, { tokens, signal });
  const briefing = await gatherBriefing(workspace, window, { memories, ids: 'short' });
  const reply = await model.json({
    purpose: 'extraction',
    system: extractionPrompt(workspace.settings, briefing),
    user: renderBriefing(briefing),
    schema: replySchema,
    requested: requestedReplySchema,
    signal,
  });
  const checker = new Checker(workspace, briefing, signal);
  const episodesOf = (passages: Passage[]): Episode[] => [...new Set(passages.map(({ episode }) => episode))];
  const episodes = episodesOf(window.passages);
  const context = episodesOf(window.context).filter((episode) => !episodes.includes(episode));
  return joinRelations(checker, { episodes, context }, reply, await checkReply(checker, reply));
}
