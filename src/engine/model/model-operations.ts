import { z } from 'zod';
import type { LongRunning } from '../../memory/reports/progress.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import type { LanguageModel } from '../../models/language/language-model.js';
import { headOf, WINDOW_SHARE } from '../../models/language/prompt-text.js';
import type { InputOf, Operations, ResearchInput, ResearchReply, Turn } from '../operations.js';
import { renderInput } from '../text-format/render-input.js';
import { promptedOperations } from './prompted-operations.js';
import { fittingGroups, type Prompter, type ReplyOf, replySchemas, withHandles } from './prompter.js';
import { researchPrompt, systemPrompt } from './prompts.js';

/** The nine operations on a general model, with our own prompts and a schema for the reply. */
export function modelOperations(model: LanguageModel, local: Operations, language?: string): Operations {
  const prompter = (inputTokens: number): Prompter => ({
    inputTokens: Math.floor(inputTokens),
    ask: (name, input, signal) =>
      model.json({
        purpose: name,
        system: systemPrompt(name, language),
        user: renderInput(name, input),
        schema: replySchemas[name] as z.ZodType as z.ZodType<ReplyOf<typeof name>>,
        signal,
      }),
  });
  // What is extracted can be as long as what was read, so here the reply's limit is the tighter one.
  const { extract } = promptedOperations(prompter(model.outputTokens * WINDOW_SHARE), local);
  const operations = promptedOperations(prompter(model.inputTokens * WINDOW_SHARE), local);
  return {
    ...operations,
    answer: (input, options) => operations.answer(withAskerShown(input), options),
    extract: ({ turns }, options) => extract({ turns: turns.map(withDateShown) }, options),
  };
}

function withDateShown(turn: Turn): Turn {
  return turn.at && turn.speaker ? { ...turn, speaker: `${turn.speaker} (${turn.at.slice(0, 10)})` } : turn;
}

/** The text form has no slot for whom "I" means, or for the day that "last week" counts from. */
function withAskerShown(input: InputOf<'answer'>): InputOf<'answer'> {
  const { question, asker, today } = input;
  const setting = [asker && `by ${asker}`, today && `on ${today.slice(0, 10)}`].filter(Boolean).join(' ');
  return setting ? { ...input, question: `(Asked ${setting}) ${question}` } : input;
}

const QUERY_TOKENS = 100;

/** One round of `ask` on a general model: its best answer so far, and what it wants looked up. */
export async function research(
  model: LanguageModel,
  { searched, mostSearches, schema, ...input }: ResearchInput,
  { signal }: LongRunning = {},
): Promise<ResearchReply> {
  const room = Math.floor(model.inputTokens * WINDOW_SHARE);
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
