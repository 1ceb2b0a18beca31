import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3Message,
  LanguageModelV3Prompt,
  LanguageModelV3StreamPart,
  SharedV3ProviderMetadata,
} from '@ai-sdk/provider';
import type { LanguageModelMiddleware } from 'ai';
import { z } from 'zod';
import { hasCode, messageOf, SedimentError, toSedimentError } from '../../memory/errors.js';
import { limits } from '../../memory/limits.js';
import { parseInput } from '../../memory/parse-input.js';
import type { AiSdkModel } from '../../models/language/model-options.js';
import { contextOptionsSchema } from '../../recall/recall-schemas.js';
import { addOptionsSchema } from '../../store/methods/writing.js';
import { functionSchema } from '../../store/schemas.js';
import type { SubjectMemory } from '../../store/subject-memory.js';
import {
  DEFAULT_TIMEOUT_MS,
  latestExchange,
  queryOf,
  type Turn,
  tapReply,
  textOf,
  within,
} from '../chat-turns.js';

type Step = 'context' | 'capture' | 'consolidate';
type Memory = Pick<SubjectMemory, 'context' | 'add' | 'consolidate'>;

/** A timer may fire a moment before the store's clock says that the wait is over. */
const TIMER_SLACK_MS = 50;

const optionsSchema = z.strictObject({
  /** With a `conversation`, every call adds the whole transcript, which fills in any turns that were missed. */
  ...addOptionsSchema.shape,
  /** The budget for what is recalled; 2,000 by default. */
  tokens: contextOptionsSchema.shape.tokens,
  where: contextOptionsSchema.shape.where,
  /** If false, memory is read and nothing is stored. */
  capture: z.boolean().default(true),
  /** False leaves consolidation to a server or a worker. */
  consolidate: z.boolean().default(true),
  /** How long a reply waits for memory. */
  timeoutMs: z
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .default(DEFAULT_TIMEOUT_MS),
  /** Keeps a serverless host alive for the capture, so that the reply needn't wait for it. */
  waitUntil: functionSchema<(work: Promise<unknown>) => void>().optional(),
  /** By default, errors are written to the console. */
  onError: functionSchema<(error: SedimentError, step: Step) => void>().optional(),
});
export type MemoryMiddlewareOptions = z.input<typeof optionsSchema>;

/** A language model of any version of the AI SDK. */
interface ChatModel extends AiSdkModel {
  readonly supportedUrls: unknown;
  doStream(options: never): PromiseLike<unknown>;
}

/**
 * Wraps a model so that each call gets relevant memories in its prompt, and its messages are stored.
 *
 * @example
 * streamText({ model: withMemory(model, store.subject(userId), { conversation: chatId }), messages });
 */
export function withMemory<Model extends ChatModel>(
  model: Model,
  memory: Memory,
  options?: MemoryMiddlewareOptions,
): Pick<Model, keyof ChatModel> {
  // Not `wrapLanguageModel`, which would change the model's specification version and so how the SDK encodes its files.
  const { specificationVersion, provider, modelId, supportedUrls } = model;
  const { generate, stream } = createWrappers(memory, options);
  const inner = model as unknown as LanguageModelV3;
  return {
    specificationVersion,
    provider,
    modelId,
    supportedUrls,
    doGenerate: (params: LanguageModelV3CallOptions) => generate(inner, params),
    doStream: (params: LanguageModelV3CallOptions) => stream(inner, params),
  };
}

/**
 * `withMemory` as a middleware for `wrapLanguageModel`.
 *
 * @example
 * wrapLanguageModel({ model, middleware: [memoryMiddleware(memory), other] });
 */
export function memoryMiddleware(memory: Memory, options?: MemoryMiddlewareOptions): LanguageModelMiddleware {
  const { generate, stream } = createWrappers(memory, options);
  return {
    specificationVersion: 'v3',
    wrapGenerate: ({ model, params }) => generate(model, params),
    wrapStream: ({ model, params }) => stream(model, params),
  };
}

/**
 * The wrappers for both kinds of call. Memory errors and timeouts are reported, and never fail the reply. The fields
 * read here are the same in every version of the SDK.
 */
function createWrappers(memory: Memory, options: MemoryMiddlewareOptions = {}) {
  const settings = parseInput(optionsSchema, options, 'options');
  const { conversation = crypto.randomUUID(), metadata, tokens, where, timeoutMs, waitUntil } = settings;
  /** The steps of a tool loop reuse one context, so that their shared prompt doesn't change. */
  let recalled: { query: string; text: string } | undefined;
  let responsive = true;

  function report(cause: unknown, step: Step): void {
    const error = toSedimentError(cause);
    try {
      if (settings.onError) settings.onError(error, step);
      else console.warn(`Sediment: ${step} failed. ${error.message}`);
    } catch (handlerError) {
      console.warn(`Sediment: onError threw. ${messageOf(handlerError)}`);
    }
  }

  async function recall({ prompt }: LanguageModelV3CallOptions): Promise<string> {
    const bound = boundTo(
      prompt,
      prompt.findLastIndex(({ role }) => role === 'user'),
    );
    if (bound !== undefined) return bound;
    const query = queryOf(spokenTurns(prompt));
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

  /** If messages are waiting for a fuller batch, tries once more when their wait is over. */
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

  /** Calls the model with the recalled text. If it fails, the user's message is still stored. */
  async function call<Result>(
    params: LanguageModelV3CallOptions,
    model: (params: LanguageModelV3CallOptions) => PromiseLike<Result>,
  ): Promise<{ result: Result; recalledText: string }> {
    const recalledText = await recall(params);
    try {
      return {
        result: await model({ ...params, prompt: withRecalled(params.prompt, recalledText) }),
        recalledText,
      };
    } catch (error) {
      await capture(params, '');
      throw error;
    }
  }

  return {
    async generate(model: LanguageModelV3, params: LanguageModelV3CallOptions) {
      const { result, recalledText } = await call(params, (sent) => model.doGenerate(sent));
      await capture(params, textOf(result.content));
      return { ...result, content: result.content.map((part) => bindRecalled(part, recalledText)) };
    },
    async stream(model: LanguageModelV3, params: LanguageModelV3CallOptions) {
      const { result, recalledText } = await call(params, (sent) => model.doStream(sent));
      const binding = new TransformStream<LanguageModelV3StreamPart, LanguageModelV3StreamPart>({
        transform: (part, controller) => controller.enqueue(bindRecalled(part, recalledText)),
      });
      const stream = tapReply(result.stream, replyReader(), (reply) => capture(params, reply));
      return { ...result, stream: stream.pipeThrough(binding) };
    },
  };
}

/** Gathers a stream's text, and gives it at the finish. */
function replyReader(): (part: LanguageModelV3StreamPart) => string | undefined {
  const blocks = new Map<string, string>();
  return (part) => {
    if (part.type === 'text-delta') blocks.set(part.id, (blocks.get(part.id) ?? '') + part.delta);
    if (part.type !== 'finish') return undefined;
    return part.finishReason.unified === 'error' ? '' : [...blocks.values()].filter(Boolean).join('\n');
  };
}

/** What the user and the assistant said, without system prompts and tool traffic. */
function spokenTurns(prompt: LanguageModelV3Prompt): Turn[] {
  return prompt.flatMap((message) =>
    message.role === 'user' || message.role === 'assistant'
      ? { role: message.role, content: textOf(message.content) }
      : [],
  );
}

/**
 * Puts recalled text at the start of the user's latest message, and not in the system prompt, where it would carry more
 * authority. An earlier message gets its recalled text back only if signed reasoning depends on it.
 */
function withRecalled(prompt: LanguageModelV3Prompt, text: string): LanguageModelV3Prompt {
  const latest = prompt.findLastIndex(({ role }) => role === 'user');
  if (latest < 0)
    return text === '' ? prompt : [...prompt, { role: 'user', content: [{ type: 'text', text }] }];
  return prompt.map((message, index) => {
    if (message.role !== 'user') return message;
    const recalled = index === latest ? text : boundTo(prompt, index);
    return recalled
      ? { ...message, content: [{ type: 'text', text: recalled }, ...message.content] }
      : message;
  });
}

/**
 * Saves the recalled text in a signed reasoning part. Claude signs its reasoning together with the preceding prompt,
 * and rejects a transcript in which that has changed. The SDK returns a part's metadata as its options in later calls.
 */
function bindRecalled<Part extends { type: string }>(part: Part, recalled: string): Part {
  const { providerMetadata = {} } = part as { providerMetadata?: SharedV3ProviderMetadata };
  const isSigned = Object.values(providerMetadata).some((data) => data?.signature || data?.redactedData);
  if (!part.type.startsWith('reasoning') || !isSigned) return part;
  return { ...part, providerMetadata: { ...providerMetadata, sediment: { recalled } } };
}

/** The recalled text that was saved in the signed reasoning of the reply to the message at `index`, if any. */
function boundTo(prompt: LanguageModelV3Prompt, index: number): string | undefined {
  for (let next = index + 1; next < prompt.length && prompt[next]?.role !== 'user'; next++) {
    const { role, content } = prompt[next] as LanguageModelV3Message;
    for (const { providerOptions } of role === 'assistant' ? content : []) {
      const recalled = providerOptions?.sediment?.recalled;
      if (typeof recalled === 'string') return recalled;
    }
  }
  return undefined;
}
