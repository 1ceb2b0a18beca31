import type { z } from 'zod';
import type { LanguageModel } from '../../models/language/language-model.js';
import { type Item, type Operations, operationNames } from '../operations.js';
import { promptedOperations } from '../prompted/prompted-operations.js';
import type { Prompter } from '../prompted/prompter.js';
import { type ReplyOf, replySchemas } from '../prompted/reply-schemas.js';
import { renderInput } from '../text-format/render-input.js';
import type { TaskCard } from './task-card.js';

/** Such models are trained on inputs of up to 2,800 tokens; this leaves room for the estimate's error. */
const INPUT_TOKENS = 2_400;

/** The operations on a tuned model, prompted exactly as its card says. Those that the card lacks run locally. */
export function cardOperations(model: LanguageModel, local: Operations, card: TaskCard): Operations {
  const prompter: Prompter = {
    inputTokens: INPUT_TOKENS,
    ask(name, input, signal) {
      const system = card.tasks[name]?.system ?? '';
      const user = renderInput(name, input, card.tasks[name]?.template);
      const rendered = card.renderedForm?.replace(/\{system\}|\{user\}/g, (slot) =>
        slot === '{user}' ? user : system,
      );
      return model.json({
        purpose: name,
        system,
        user,
        schema: replySchemas[name] as z.ZodType as z.ZodType<ReplyOf<typeof name>>,
        exact: { templateArguments: card.templateArguments, rendered },
        signal,
      });
    },
  };

  const prompted = promptedOperations(prompter, local);
  const operations: Operations = {
    ...prompted,
    async compact(input, options) {
      const output = await prompted.compact(input, options);
      if (tellsWhatHappened(output.summary, input.memories)) return output;
      return { ...output, summary: (await local.compact(input, options)).summary };
    },
  };
  const missing = operationNames.filter((name) => !card.tasks[name]);
  return { ...operations, ...Object.fromEntries(missing.map((name) => [name, local[name]])) };
}

/** A tuned model may have learnt to list only the names. A summary should have a plain word of most memories. */
function tellsWhatHappened(summary: string, memories: Item[]): boolean {
  const stemsOf = (text: string): string[] => text.match(/(?<!\p{L})[\p{Ll}\p{Lo}]{4}/gu) ?? [];
  const kept = new Set(stemsOf(summary));
  const told = memories.filter(({ text }) => stemsOf(text).some((stem) => kept.has(stem)));
  return told.length * 2 >= memories.length;
}
