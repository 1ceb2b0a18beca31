import { open } from 'node:fs/promises';
import { z } from 'zod';
import { messageOf, SedimentError } from '../../memory/errors.js';
import { parseInput } from '../../memory/parse-input.js';
import type { LanguageModel } from '../../models/language/language-model.js';
import { type Item, type OperationName, type Operations, operationNames } from '../operations.js';
import {
  parseTemplate,
  renderInput,
  slotCounts,
  TEMPLATES,
  type Template,
} from '../text-format/render-input.js';
import { promptedOperations } from './prompted-operations.js';
import { type Prompter, type ReplyOf, replySchemas } from './prompter.js';

const LARGEST_CARD_BYTES = 5_000_000;

const cardSchema = z.object({
  chat_template: z
    .object({
      apply_chat_template_kwargs: z
        .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
        .default({}),
      rendered_form: z.string().optional(),
    })
    .prefault({}),
  tasks: z.record(
    z.string(),
    z.object({
      system_prompt: z.string().min(1),
      user_format: z.object({ template: z.string() }).optional(),
    }),
  ),
});

/** How a tuned model was prompted in training. */
export interface TaskCard {
  templateArguments: Record<string, string | number | boolean>;
  /** The rendered prompt, with `{system}` and `{user}` in it. */
  renderedForm?: string;
  tasks: Partial<Record<OperationName, { system: string; template: Template }>>;
}

export async function loadTaskCard(source: string | object): Promise<TaskCard> {
  const card = parseInput(cardSchema, typeof source === 'string' ? await readJson(source) : source, 'card');
  const tasks: TaskCard['tasks'] = {};
  for (const name of operationNames) {
    const task = card.tasks[name.toUpperCase()];
    if (!task) continue;
    const template = task.user_format ? parseTemplate(task.user_format.template) : TEMPLATES[name];
    const [fixed, repeated] = slotCounts(TEMPLATES[name]);
    if (String(slotCounts(template)) !== String([fixed, repeated])) {
      throw new SedimentError(
        'invalid_input',
        `card.tasks.${name.toUpperCase()}.user_format.template: must have ${fixed} slots in its fixed lines and ${repeated} in a repeated line.`,
      );
    }
    tasks[name] = { system: task.system_prompt, template };
  }
  if (Object.keys(tasks).length === 0) {
    throw new SedimentError(
      'invalid_input',
      'card.tasks: names none of the nine operations, such as EXTRACT.',
    );
  }
  const { apply_chat_template_kwargs: templateArguments, rendered_form: renderedForm } = card.chat_template;
  return { templateArguments, renderedForm, tasks };
}

async function readJson(path: string): Promise<unknown> {
  try {
    const file = await open(path);
    try {
      if ((await file.stat()).size > LARGEST_CARD_BYTES) throw new Error('it is larger than 5 MB');
      const bytes = await file.readFile();
      return JSON.parse(new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes));
    } finally {
      await file.close();
    }
  } catch (error) {
    throw new SedimentError('invalid_input', `card: can't read ${path} (${messageOf(error)}).`, {
      cause: error,
    });
  }
}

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

/** Whether a summary has an ordinary word from at least half of the memories. Some tuned models list only the names. */
function tellsWhatHappened(summary: string, memories: Item[]): boolean {
  const stemsOf = (text: string): string[] => text.match(/(?<!\p{L})[\p{Ll}\p{Lo}]{4}/gu) ?? [];
  const kept = new Set(stemsOf(summary));
  const told = memories.filter(({ text }) => stemsOf(text).some((stem) => kept.has(stem)));
  return told.length * 2 >= memories.length;
}
