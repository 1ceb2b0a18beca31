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

/** How long to wait for a client that never closes the hook's stdin. */
const EVENT_TIMEOUT_MS = 3_000;

export function readHookEvent(input: NodeJS.ReadableStream): Promise<HookEvent> {
  return withIdleTimeout(EVENT_TIMEOUT_MS, () => parseEvent(input));
}

async function parseEvent(input: NodeJS.ReadableStream): Promise<HookEvent> {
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

const CHECK_MS = 50;
const MAX_TOTAL_MS = 10_000;

/**
 * Rejects once the process has been idle for `maxIdleMs`, as when it waits for a lock or a server. Time spent computing
 * counts only towards `MAX_TOTAL_MS`, so that a busy machine still gets a result. The work is not cancelled.
 */
export function withIdleTimeout<Result>(maxIdleMs: number, work: () => Promise<Result>): Promise<Result> {
  const start = performance.eventLoopUtilization();
  return new Promise((resolve, reject) => {
    const watch = setInterval(() => {
      const { idle, active } = performance.eventLoopUtilization(start);
      if (idle > maxIdleMs || idle + active > MAX_TOTAL_MS)
        reject(new SedimentError('unavailable', 'Gave up waiting, so as not to hold up the agent.'));
    }, CHECK_MS).unref();
    work()
      .then(resolve, reject)
      .finally(() => clearInterval(watch));
  });
}
