import { hasCode } from '../../memory/errors.js';
import type { Episode } from '../../memory/records/episode.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import type { LanguageModel } from '../../models/language/language-model.js';
import type { Extraction, Extractor } from '../../roles.js';
import type { Workspace } from '../../workspace.js';
import { checkReply, joinRelations } from './check-reply.js';
import { Checker } from './checks/checker.js';
import { gatherInput, relevantMemories } from './gather-input.js';
import { isMachineOutput, type Passage, split, wholePassage, windowsOf } from './input.js';
import { joinExtractions } from './local-extractor.js';
import { extractionPrompt, renderExtractionInput } from './prompt.js';
import { replySchema, requestedReplySchema } from './reply.js';

/** With longer batches a model misses facts. With shorter ones, most of the tokens paid for are instructions. */
export const BATCH_TOKENS = 3_000;
export const MEMORY_TOKENS = 1_000;

/** A passage this short is not split again when its reply is cut off, since its length can't be the cause. */
const SMALLEST_PASSAGE_TOKENS = 200;

/** Reads a batch with a general model, in one call. */
export function modelExtractor(model: LanguageModel): { extract: Extractor; batchTokens: number } {
  // The reply to a batch that is full of facts is about as long as the batch, and must fit the output limit.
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
        // The caller splits a batch of several messages. A single long message is split here.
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
  const input = await gatherInput(workspace, window, { memories, ids: 'short' });
  const reply = await model.json({
    purpose: 'extraction',
    system: extractionPrompt(workspace.settings, input),
    user: renderExtractionInput(input),
    schema: replySchema,
    requested: requestedReplySchema,
    signal,
  });
  const checker = new Checker(workspace, input, signal);
  const episodesOf = (passages: Passage[]): Episode[] => [...new Set(passages.map(({ episode }) => episode))];
  const episodes = episodesOf(window.passages);
  const context = episodesOf(window.context).filter((episode) => !episodes.includes(episode));
  return joinRelations(checker, { episodes, context }, reply, await checkReply(checker, reply));
}
