import type { z } from 'zod';
import { SedimentError, throwIfAborted } from '../../memory/errors.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import { type CallPolicy, callRemote } from '../remote/call-remote.js';
import { defaultsOf, type Endpoint, requireKey, resolveEndpoint } from '../remote/endpoint.js';
import { findJson, portableSchema } from './json.js';
import type { ChatMessage, LanguageModel, Meter, ToolsReply } from './language-model.js';
import type { AiSdkModel, ModelOptions } from './model-options.js';
import { clientProviders, connectClient } from './providers/connect-client.js';
import { type Connection, connectAiSdk, type Generation, type ModelRequest } from './providers/connection.js';

/** Long enough for a model on a CPU. */
const TIMEOUT_MS = 300_000;
const RETRIES = 2;

/** The default windows of a coding client's model and of an AI SDK object. Named providers have theirs in `endpoint.ts`. */
const CONTEXT_TOKENS = { client: 64_000, object: 32_000 };

/** A quarter of the window is kept for the reply, up to this many tokens, which most hosted models allow. */
const MAX_OUTPUT_TOKENS = 16_000;

/** A connection to a model, with the limits for calls over it. */
interface OpenedModel {
  connection: Connection;
  policy: CallPolicy;
  contextTokens: number;
}

/** Validates the settings, and makes no request. The returned function gives the model, metered if it is given a meter. */
export function openLanguageModel(
  model: string | AiSdkModel,
  options: ModelOptions,
): (meter?: Meter) => LanguageModel {
  const opened = openModel(model, options);
  const { name } = opened.policy;
  const outputTokens = Math.min(Math.floor(opened.contextTokens / 4), MAX_OUTPUT_TOKENS);
  const inputTokens = opened.contextTokens - outputTokens;

  return (meter) => {
    async function generate<Result>(
      { purpose, signal }: { purpose: string; signal?: AbortSignal },
      request: ModelRequest,
      read: (generation: Generation) => Result,
    ): Promise<Result> {
      throwIfAborted(signal);
      const estimate = estimateTokens(JSON.stringify([request.prompt, request.tools]));
      if (estimate > inputTokens) {
        throw new SedimentError(
          'model_truncated',
          `The prompt has about ${estimate} tokens, and ${name} is given ${inputTokens} at most. Send less, or raise modelContextTokens.`,
        );
      }
      const booking = await meter?.begin({ model: name, purpose, inputTokens: estimate });
      const used = { inputTokens: 0, outputTokens: 0, failed: true };
      try {
        const generation = await callRemote(
          opened.policy,
          (abortSignal) => opened.connection({ ...request, maxOutputTokens: outputTokens, abortSignal }),
          signal,
        );
        // If the server reports no usage, estimate it, so that the budget still applies.
        used.inputTokens = generation.inputTokens || estimate;
        used.outputTokens = generation.outputTokens || estimateTokens(JSON.stringify(generation.content));
        const result = read(generation);
        used.failed = false;
        return result;
      } finally {
        await booking?.end(used);
      }
    }

    return {
      name,
      inputTokens,
      outputTokens,
      json: (call) => {
        const { system, user, schema, requested = schema, exact } = call;
        const prompt: ModelRequest['prompt'] = [
          { role: 'system', content: system },
          { role: 'user', content: [{ type: 'text', text: user }] },
        ];
        const request: ModelRequest = exact
          ? { prompt, exact }
          : {
              prompt,
              responseFormat: { type: 'json', name: 'reply', schema: portableSchema(requested, 'reply') },
            };
        return generate(call, request, (generation) => readJsonReply(name, generation, schema));
      },
      tools: (call) => {
        const request: ModelRequest = {
          prompt: [{ role: 'system', content: call.system }, ...call.messages],
          tools: call.tools.map((tool) => ({
            type: 'function',
            name: tool.name,
            description: tool.description,
            inputSchema: portableSchema(tool.inputSchema, 'tool'),
          })),
        };
        return generate(call, request, (generation) => readToolsReply(name, generation));
      },
    };
  };
}

function openModel(model: string | AiSdkModel, options: ModelOptions): OpenedModel {
  const limits = {
    timeoutMs: options.modelTimeoutMs ?? TIMEOUT_MS,
    retries: options.modelRetries ?? RETRIES,
  };
  if (typeof model !== 'string') {
    return {
      connection: connectAiSdk(model),
      policy: { ...limits, name: `${model.provider}:${model.modelId}` },
      contextTokens: options.modelContextTokens ?? CONTEXT_TOKENS.object,
    };
  }
  const client = connectClient(model);
  if (client) {
    const contextTokens = options.modelContextTokens ?? CONTEXT_TOKENS.client;
    return { connection: client, policy: { ...limits, name: model }, contextTokens };
  }
  const given = { url: options.modelUrl, key: options.modelKey };
  const endpoint = resolveEndpoint('model', model, given, clientProviders);
  const contextTokens = options.modelContextTokens ?? defaultsOf(endpoint.provider).contextTokens;
  return {
    connection: connect(endpoint, contextTokens),
    policy: { ...limits, name: model, key: endpoint.key },
    contextTokens,
  };
}

/** Loads a provider's code on the first call, so that a store with a model still opens and recalls quickly. */
function connect(endpoint: Endpoint, contextTokens: number): Connection {
  let connecting: Promise<Connection> | undefined;
  return async (request) => {
    requireKey(endpoint);
    connecting ??= load(endpoint, contextTokens);
    return (await connecting)(request);
  };
}

async function load(endpoint: Endpoint, contextTokens: number): Promise<Connection> {
  switch (endpoint.provider) {
    case 'ollama':
      return (await import('./providers/ollama.js')).connectOllama(endpoint, contextTokens);
    case 'anthropic':
      return (await import('./providers/anthropic.js')).connectAnthropic(endpoint);
    default:
      return (await import('./providers/openai.js')).connectOpenAi(endpoint);
  }
}

type AssistantPart = Extract<ChatMessage, { role: 'assistant' }>['content'][number];

function readJsonReply<Output>(name: string, generation: Generation, schema: z.ZodType<Output>): Output {
  requireFinished(name, generation);
  // Some servers return the whole reply as reasoning.
  const text = textOf(generation, 'text').trim() || textOf(generation, 'reasoning');
  const found = findJson(text, schema);
  if (found.problem === undefined) return found.value;
  throw new SedimentError(
    found.cutOff ? 'model_truncated' : 'model_output',
    `The reply of ${name} ${found.problem}.`,
  );
}

function readToolsReply(name: string, generation: Generation): ToolsReply {
  requireFinished(name, generation);
  const toolCalls: ToolsReply['toolCalls'] = [];
  const content = generation.content.flatMap((part): AssistantPart[] => {
    const providerOptions = part.providerMetadata;
    if (part.type === 'text' || part.type === 'reasoning') {
      return part.text || providerOptions ? [{ type: part.type, text: part.text, providerOptions }] : [];
    }
    if (part.type !== 'tool-call') return [];
    const { toolCallId, toolName } = part;
    const input = parseArguments(part.input);
    toolCalls.push({ id: toolCallId, name: toolName, input });
    // Providers refuse a history in which arguments are not an object.
    const echoed = typeof input === 'object' && input !== null ? input : {};
    return [{ type: 'tool-call', toolCallId, toolName, input: echoed, providerOptions }];
  });
  return { text: textOf(generation, 'text'), toolCalls, message: { role: 'assistant', content } };
}

/** A refusal or a cut-off reply arrives with HTTP 200, and may even parse. */
function requireFinished(name: string, { finish }: Generation): void {
  if (finish === 'length') {
    throw new SedimentError('model_truncated', `The reply of ${name} was cut off by its length limit.`);
  }
  if (finish === 'content-filter') throw new SedimentError('model_output', `${name} refused to answer.`);
  if (finish === 'error')
    throw new SedimentError('model_unavailable', `${name} failed while it was replying.`);
}

function textOf({ content }: Generation, type: 'text' | 'reasoning'): string {
  return content.map((part) => (part.type === type ? part.text : '')).join('');
}

function parseArguments(source: string): unknown {
  try {
    return JSON.parse(source || '{}');
  } catch {
    return source;
  }
}
