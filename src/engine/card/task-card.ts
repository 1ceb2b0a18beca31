import { open } from 'node:fs/promises';
import { z } from 'zod';
import { messageOf, SedimentError } from '../../memory/errors.js';
import { parseInput } from '../../memory/parse-input.js';
import { type OperationName, operationNames } from '../operations.js';
import { TEMPLATES } from '../text-format/render-input.js';
import { parseTemplate, slotCounts, type Template } from '../text-format/template.js';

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
