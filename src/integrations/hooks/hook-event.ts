import { z } from 'zod';
import { messageOf, SedimentError } from '../../memory/errors.js';
import { parseInput } from '../../memory/parse-input.js';

/** Far above any prompt that fits a model's window. */
const MAX_EVENT_LENGTH = 32 * 2 ** 20;

/** Not strict, since clients often add fields. */
const eventSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string().nullish(),
  transcript_path: z.string().nullish(),
  cwd: z.string().nullish(),
  prompt: z.string().nullish(),
  /** Why a session starts: `startup`, `resume`, `clear` or `compact`. */
  source: z.string().nullish().catch(undefined),
  tool_input: z.unknown().optional(),
});
export type HookEvent = z.infer<typeof eventSchema>;

export async function readHookEvent(input: NodeJS.ReadableStream): Promise<HookEvent> {
  let text = '';
  for await (const chunk of input.setEncoding('utf8')) {
    text += chunk;
    if (text.length > MAX_EVENT_LENGTH)
      throw new SedimentError('limit_exceeded', 'stdin: the event is too large.');
  }
  let event: unknown;
  try {
    event = JSON.parse(text.trim());
  } catch (cause) {
    throw new SedimentError('invalid_input', `stdin: not a hook event in JSON. ${messageOf(cause)}`, {
      cause,
    });
  }
  return parseInput(eventSchema, event, 'event');
}
