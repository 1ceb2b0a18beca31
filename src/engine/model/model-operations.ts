import type { z } from 'zod';
import type { LanguageModel } from '../../models/language/language-model.js';
import type { InputOf, Operations, Turn } from '../operations.js';
import { promptedOperations } from '../prompted/prompted-operations.js';
import type { Prompter } from '../prompted/prompter.js';
import { type ReplyOf, replySchemas } from '../prompted/reply-schemas.js';
import { renderInput } from '../text-format/render-input.js';
import { systemPrompt } from './prompts.js';

/** The share of the window given to an input. The rest holds the prompt, and covers the estimate's error. */
export const INPUT_SHARE = 0.6;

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
  const { extract } = promptedOperations(prompter(model.outputTokens * INPUT_SHARE), local);
  const operations = promptedOperations(prompter(model.inputTokens * INPUT_SHARE), local);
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
export function withAskerShown(input: InputOf<'answer'>): InputOf<'answer'> {
  const { question, asker, today } = input;
  const setting = [asker && `by ${asker}`, today && `on ${today.slice(0, 10)}`].filter(Boolean).join(' ');
  return setting ? { ...input, question: `(Asked ${setting}) ${question}` } : input;
}
