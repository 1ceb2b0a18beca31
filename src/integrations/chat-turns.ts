import { SedimentError } from '../memory/errors.js';
import { limits } from '../memory/limits.js';

// Shared by the AI SDK middleware and the chat proxy, which both add memory to a call to the user's model.

/** How long a reply waits for memory, by default. */
export const DEFAULT_TIMEOUT_MS = 3_000;

export interface Turn {
  role: 'user' | 'assistant';
  content: string;
}

/** Joins the text parts, leaving out reasoning, files and tool calls. */
export function textOf(parts: { type: string; text?: string }[]): string {
  return parts.flatMap(({ type, text }) => (type === 'text' && text ? text : [])).join('\n');
}

/** The user's latest messages, and what the assistant has said since, as it does between tool calls. */
export function latestExchange<Spoken extends Turn>(turns: Spoken[]): Spoken[] {
  const lastAsked = turns.findLastIndex(({ role }) => role === 'user');
  return turns.slice(turns.findLastIndex(({ role }, index) => role !== 'user' && index < lastAsked) + 1);
}

/** The query for recall. A long one keeps its end, since a question usually follows pasted text. */
export function queryOf(turns: Turn[]): string {
  return latestExchange(turns)
    .flatMap(({ role, content }) => (role === 'user' ? content : []))
    .join('\n')
    .slice(-limits.query);
}

/** Stops waiting after `ms`. The work goes on. */
export function within<Result>(ms: number, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const late = () =>
      reject(new SedimentError('unavailable', `Memory took over ${ms} ms, so the reply went on.`));
    const deadline = setTimeout(late, ms);
    work.then(resolve, reject).finally(() => clearTimeout(deadline));
  });
}

/**
 * Passes a stream through, and reports its reply. `read` sees each chunk, and returns the reply's text once it is
 * complete. `onEnd` is called once, with '' if the stream broke off. The last chunk waits for `onEnd`, since the
 * consumer may send its next request at once.
 */
export function tapReply<Chunk>(
  stream: ReadableStream<Chunk>,
  read: (chunk: Chunk) => string | undefined,
  onEnd: (reply: string) => Promise<void>,
): ReadableStream<Chunk> {
  const reader = stream.getReader();
  let ending: Promise<void> | undefined;
  let isCancelled = false;
  const end = (reply = ''): Promise<void> => {
    ending ??= onEnd(reply);
    return ending;
  };

  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await reader.read().catch(async (error) => {
        await end();
        throw error;
      });
      const reply = done ? '' : read(value);
      if (reply !== undefined) await end(reply);
      if (isCancelled) return;
      if (done) controller.close();
      else controller.enqueue(value);
    },
    async cancel(reason) {
      isCancelled = true;
      await Promise.all([end(), reader.cancel(reason)]);
    },
  });
}
