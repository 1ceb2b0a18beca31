import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3Middleware,
} from '@ai-sdk/provider';
import { wrapLanguageModel } from 'ai';
import { z } from 'zod';
import { hasCode, messageOf, SedimentError } from '../../memory/errors.js';
import { limits } from '../../memory/limits.js';
import { parseInput } from '../../memory/parse-input.js';
import { contextOptionsSchema } from '../../recall/recall-schemas.js';
import { functionSchema } from '../../store/schemas/shared-schemas.js';
import { addOptionsSchema } from '../../store/schemas/writing-schemas.js';
import type { SubjectMemory } from '../../store/subject-memory.js';
import { latestExchange, spokenTurns, textOf, withRecalled } from './prompt.js';
import { tapReply } from './tap-reply.js';

type Step = 'context' | 'capture' | 'consolidate';
type Memory = Pick<SubjectMemory, 'context' | 'add' | 'consolidate'>;

/** A timer may fire a moment before the store's clock says that the wait is over. */
const TIMER_SLACK_MS = 50;

const optionsSchema = z.strictObject({
  /** With a `conversation`, the whole transcript is offered each time, which makes up for turns that were missed. */
  ...addOptionsSchema.shape,
  /** The budget for what is recalled; 2,000 by default. */
  tokens: contextOptionsSchema.shape.tokens,
  where: contextOptionsSchema.shape.where,
  /** False only reads. */
  capture: z.boolean().default(true),
  /** False leaves consolidation to a server or a worker. */
  consolidate: z.boolean().default(true),
  /** How long a reply waits for memory. */
  timeoutMs: z
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .default(3_000),
  /** Keeps a serverless host alive for the capture, so that the reply needn't wait for it. */
  waitUntil: functionSchema<(work: Promise<unknown>) => void>().optional(),
  /** By default, errors are written to the console. */
  onError: functionSchema<(error: SedimentError, step: Step) => void>().optional(),
});
export type MemoryMiddlewareOptions = z.input<typeof optionsSchema>;

/** The same model, with memory: it is told what bears on each message, and what is said is kept. */
export function withMemory(
  model: LanguageModelV3,
  memory: Memory,
  options?: MemoryMiddlewareOptions,
): LanguageModelV3 {
  return wrapLanguageModel({ model, middleware: memoryMiddleware(memory, options) });
}

/** For `wrapLanguageModel`. Memory that is slow or down never fails a reply. */
export function memoryMiddleware(
  memory: Memory,
  options: MemoryMiddlewareOptions = {},
): LanguageModelV3Middleware {
  const settings = parseInput(optionsSchema, options, 'options');
  const { conversation = crypto.randomUUID(), metadata, tokens, where, timeoutMs, waitUntil } = settings;
  /** The steps of a tool loop share one context, so that the prompt they build on doesn't change. */
  let recalled: { query: string; text: string } | undefined;
  let responsive = true;

  function report(cause: unknown, step: Step): void {
    const error =
      cause instanceof SedimentError ? cause : new SedimentError('internal', messageOf(cause), { cause });
    try {
      if (settings.onError) settings.onError(error, step);
      else console.warn(`Sediment: ${step} failed. ${error.message}`);
    } catch (handlerError) {
      console.warn(`Sediment: onError threw. ${messageOf(handlerError)}`);
    }
  }

  async function recall({ prompt }: LanguageModelV3CallOptions): Promise<string> {
    const asked = latestExchange(spokenTurns(prompt)).filter(({ role }) => role === 'user');
    // After a long paste, the question is at the end.
    const query = asked
      .map(({ content }) => content)
      .join('\n')
      .slice(-limits.query);
    if (prompt.at(-1)?.role === 'tool' && recalled?.query === query) return recalled.text;
    let text = '';
    try {
      ({ text } = await within(timeoutMs, memory.context(query, { tokens, where })));
      responsive = true;
    } catch (error) {
      responsive = false;
      report(error, 'context');
    }
    recalled = { query, text };
    return text;
  }

  /** The prompt holds what was recalled, which `add` strips by its marker. */
  async function capture({ prompt }: LanguageModelV3CallOptions, reply: string): Promise<void> {
    if (!settings.capture) return;
    const turns = spokenTurns(prompt);
    const offered = [
      ...(settings.conversation ? turns : latestExchange(turns)),
      { role: 'assistant', content: reply } as const,
    ];
    const adding = (async () =>
      memory.add(offered.slice(-limits.messagesPerAdd), { conversation, metadata }))();
    const work = adding.then(
      ({ added }) => (settings.consolidate && added > 0 ? consolidate() : undefined),
      (error) => report(error, 'capture'),
    );
    try {
      if (waitUntil) waitUntil(work);
      else if (responsive) await within(timeoutMs, Promise.allSettled([adding]));
    } catch (error) {
      report(error, 'capture');
    }
  }

  /** Messages that wait for a fuller batch get one more look when their wait is over. A later turn brings its own. */
  async function consolidate({ isFollowUp = false } = {}): Promise<void> {
    try {
      const { paused, waitMs } = await memory.consolidate({ batched: true });
      if (paused) throw new SedimentError(paused.code, paused.message);
      if (waitMs === undefined || isFollowUp) return;
      // It must not keep a program alive. On edge hosts a timer is a number, with no `unref`.
      setTimeout(() => consolidate({ isFollowUp: true }), waitMs + TIMER_SLACK_MS).unref?.();
    } catch (error) {
      // The store may have been closed since. The messages stay queued.
      if (!(isFollowUp && hasCode(error, 'unavailable'))) report(error, 'consolidate');
    }
  }

  /** What the user said is kept even when the model fails. */
  async function call<Result>(
    params: LanguageModelV3CallOptions,
    model: () => PromiseLike<Result>,
  ): Promise<Result> {
    try {
      return await model();
    } catch (error) {
      await capture(params, '');
      throw error;
    }
  }

  return {
    specificationVersion: 'v3',
    transformParams: async ({ params }) => ({
      ...params,
      prompt: withRecalled(params.prompt, await recall(params)),
    }),
    async wrapGenerate({ doGenerate, params }) {
      const result = await call(params, doGenerate);
      await capture(params, textOf(result.content));
      return result;
    },
    async wrapStream({ doStream, params }) {
      const result = await call(params, doStream);
      return { ...result, stream: tapReply(result.stream, (reply) => capture(params, reply)) };
    },
  };
}

function within<Result>(ms: number, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const late = () =>
      reject(new SedimentError('unavailable', `Memory took over ${ms} ms, so the reply went on.`));
    const deadline = setTimeout(late, ms);
    work.then(resolve, reject).finally(() => clearTimeout(deadline));
  });
}
