import { z } from 'zod';
import type { LongRunning } from '../../memory/reports/progress.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import { headOf } from '../../models/language/fit-text.js';
import type { LanguageModel } from '../../models/language/language-model.js';
import type { ResearchInput, ResearchReply } from '../operations.js';
import { fittingGroups, withHandles } from '../prompted/handles.js';
import { replySchemas } from '../prompted/reply-schemas.js';
import { renderInput } from '../text-format/render-input.js';
import { INPUT_SHARE, withAskerShown } from './model-operations.js';
import { researchPrompt } from './prompts.js';

const QUERY_TOKENS = 100;

/** One round of `ask` on a general model: its best answer so far, and what it wants looked up. */
export async function research(
  model: LanguageModel,
  { searched, mostSearches, schema, ...input }: ResearchInput,
  { signal }: LongRunning = {},
): Promise<ResearchReply> {
  const room = Math.floor(model.inputTokens * INPUT_SHARE);
  const question = headOf(input.question, room / 2);
  const history = searched.length > 0 ? `\n\nSearched already: ${JSON.stringify(searched)}` : '';
  const [fitting = []] = fittingGroups(input.memories, room - estimateTokens(question + history));
  const { shown, find } = withHandles(fitting);

  const replySchema = replySchemas.answer.extend({
    searches: z.array(z.string()).default([]),
    ...(schema && { value: schema.nullable().default(null) }),
  });
  const reply = await model.json({
    purpose: 'answer',
    system: researchPrompt(mostSearches, schema),
    user: renderInput('answer', withAskerShown({ ...input, question, memories: shown })) + history,
    schema: replySchema,
    signal,
  });
  const unread = input.memories.length - shown.length;
  return {
    ...reply,
    citations: reply.citations.flatMap((handle) => find(handle)?.id ?? []),
    searches: reply.searches.map((query) => headOf(query, QUERY_TOKENS).trim()).filter(Boolean),
    notices:
      unread > 0
        ? [`${unread} recalled items didn't fit the model's window, so a count or a list may fall short.`]
        : [],
  };
}
