import { SedimentError, throwIfAborted } from '../../memory/errors.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import { type CallPolicy, callRemote } from '../remote/call-remote.js';
import { type Provider, resolveEndpoint } from '../remote/endpoint.js';
import type { LanguageModel, Meter } from './language-model.js';
import type { AiSdkModel, ModelOptions } from './model-options.js';
import { portableSchema } from './portable-schema.js';
import { connectAiSdk } from './providers/ai-sdk.js';
import { connect } from './providers/connect.js';
import { clientProviders, connectClient } from './providers/connect-client.js';
import type { Connection, Generation, Request } from './providers/connection.js';
import { readJsonReply, readToolsReply } from './read-reply.js';

/** Long enough for a model on a CPU. */
const TIMEOUT_MS = 300_000;
const RETRIES = 2;

/** Hosted models get more, because their reasoning counts against the reply. A local window costs memory. */
const CONTEXT_TOKENS: Record<Provider | 'client' | 'object', number> = {
  openai: 64_000,
  anthropic: 64_000,
  ollama: 16_384,
  'openai-compatible': 16_384,
  client: 64_000,
  object: 32_000,
};

/** A quarter of the window is kept for the reply, up to what hosted models commonly allow. */
const MOST_OUTPUT_TOKENS = 16_000;

interface Line {
  connection: Connection;
  policy: CallPolicy;
  contextTokens: number;
}

/** Checks the settings and makes no request. The result gives the model with, or without, a subject's meter. */
export function openLanguageModel(
  model: string | AiSdkModel,
  options: ModelOptions,
): (meter?: Meter) => LanguageModel {
  const line = openLine(model, options);
  const { name } = line.policy;
  const outputTokens = Math.min(Math.floor(line.contextTokens / 4), MOST_OUTPUT_TOKENS);
  const inputTokens = line.contextTokens - outputTokens;

  return (meter) => {
    async function generate<Result>(
      { purpose, signal }: { purpose: string; signal?: AbortSignal },
      request: Request,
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
          line.policy,
          (abortSignal) => line.connection({ ...request, maxOutputTokens: outputTokens, abortSignal }),
          signal,
        );
        // A server that reports no usage must not slip past a budget.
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
        const prompt: Request['prompt'] = [
          { role: 'system', content: system },
          { role: 'user', content: [{ type: 'text', text: user }] },
        ];
        const request: Request = exact
          ? { prompt, exact }
          : {
              prompt,
              responseFormat: { type: 'json', name: 'reply', schema: portableSchema(requested, 'reply') },
            };
        return generate(call, request, (generation) => readJsonReply(name, generation, schema));
      },
      tools: (call) => {
        const request: Request = {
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

function openLine(model: string | AiSdkModel, options: ModelOptions): Line {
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
  const contextTokens = options.modelContextTokens ?? CONTEXT_TOKENS[endpoint.provider];
  return {
    connection: connect(endpoint, contextTokens),
    policy: { ...limits, name: model, key: endpoint.key },
    contextTokens,
  };
}
