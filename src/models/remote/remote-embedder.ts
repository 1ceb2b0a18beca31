import type { EmbeddingModelV3 } from '@ai-sdk/provider';
import { z } from 'zod';
import { SedimentError } from '../../memory/errors.js';
import { estimateTokens } from '../../memory/text/tokens.js';
import { chunks } from '../../storage/in-chunks.js';
import type { Embedder, Embedding } from '../encoder-interfaces.js';
import { headOf, packByTokens } from '../language/prompt-text.js';
import { type CallPolicy, callRemote } from './call-remote.js';
import { type Endpoint, providerOf, requireKey, resolveEndpoint, traitsOf } from './endpoint.js';
import type { CallError } from './provider-errors.js';

/** An embedding model from any AI SDK provider. Only its outline is typed, so that any SDK version's models fit. */
export interface AiSdkEmbeddingModel {
  readonly provider: string;
  readonly modelId: string;
  doEmbed(options: never): PromiseLike<unknown>;
}

export interface RemoteEmbedderOptions {
  /** The server of an embedder that is named as `provider:name`. */
  embedderUrl?: string;
  /** Its API key. Defaults to OPENAI_API_KEY, for that provider. */
  embedderKey?: string;
}

// OpenAI takes 8,192 tokens a text and 300,000 a request. These leave room for text such as hex, which has four times
// our estimate.
const TOKENS_PER_TEXT = 2_000;
const TOKENS_PER_REQUEST = 60_000;
const TEXTS_PER_REQUEST = 256;

/** A query fails quickly, since recall is waiting and can go on by keyword. Indexing can wait longer. */
const CALL_LIMITS = {
  query: { timeoutMs: 15_000, retries: 1 },
  document: { timeoutMs: 120_000, retries: 2 },
};

/** The statuses with which servers refuse too many texts. */
const REFUSED = [400, 413, 422];

const vectorsSchema = z.array(z.array(z.number()).min(1));

interface Service {
  id: string;
  key?: string;
  textsPerRequest?: EmbeddingModelV3['maxEmbeddingsPerCall'];
  request(texts: string[], signal: AbortSignal): PromiseLike<unknown>;
}

export function isRemoteEmbedder(choice: unknown): choice is string | AiSdkEmbeddingModel {
  if (typeof choice === 'string') return providerOf(choice) !== undefined;
  return typeof (choice as Partial<AiSdkEmbeddingModel> | null)?.doEmbed === 'function';
}

/** Checks the settings and makes no request. */
export function remoteEmbedder(
  choice: string | AiSdkEmbeddingModel,
  options: RemoteEmbedderOptions = {},
): Embedder {
  const service =
    typeof choice === 'string'
      ? namedService(
          resolveEndpoint('embedder', choice, { url: options.embedderUrl, key: options.embedderKey }),
        )
      : aiSdkService(choice as EmbeddingModelV3);

  /** Lowered when a server refuses a request and then takes its halves. */
  let mostTexts = TEXTS_PER_REQUEST;

  async function embedGroup(policy: CallPolicy, texts: string[], signal?: AbortSignal): Promise<number[][]> {
    let reply: unknown;
    try {
      reply = await callRemote(policy, (limited) => service.request(texts, limited), signal);
    } catch (error) {
      const { statusCode = 0 } = ((error as Error).cause ?? {}) as CallError;
      if (texts.length === 1 || !REFUSED.includes(statusCode)) throw error;
      const half = Math.ceil(texts.length / 2);
      const vectors = await embedGroup(policy, texts.slice(0, half), signal);
      mostTexts = Math.min(mostTexts, half);
      for (const rest of chunks(texts.slice(half), mostTexts))
        vectors.push(...(await embedGroup(policy, rest, signal)));
      return vectors;
    }
    const vectors = vectorsSchema.safeParse(reply).data;
    if (vectors?.length === texts.length) return vectors;
    throw new SedimentError('model_output', `${service.id} did not give one vector for each text.`);
  }

  return {
    id: service.id,
    async embed(texts, purpose, { signal } = {}) {
      const policy = { name: service.id, key: service.key, ...CALL_LIMITS[purpose] };
      const size = Math.min((await service.textsPerRequest) ?? mostTexts, mostTexts);
      const embeddings: Embedding[] = [];
      for (const group of requestsOf(texts, size)) {
        const vectors = await embedGroup(policy, group, signal);
        embeddings.push(...vectors.map((vector) => ({ vector: Float32Array.from(vector) })));
      }
      return embeddings;
    },
  };
}

function aiSdkService(model: EmbeddingModelV3): Service {
  return {
    id: `${model.provider}:${model.modelId}`,
    textsPerRequest: model.maxEmbeddingsPerCall,
    request: async (values, abortSignal) => (await model.doEmbed({ values, abortSignal })).embeddings,
  };
}

function namedService(endpoint: Endpoint): Service {
  const { provider, model, key } = endpoint;
  if (provider === 'anthropic') {
    throw new SedimentError('invalid_input', 'embedder: Anthropic has no embedding models. Choose another.');
  }
  return {
    id: `${provider}:${model}`,
    key,
    textsPerRequest: traitsOf(endpoint).textsPerEmbedding,
    async request(input, signal) {
      requireKey(endpoint);
      const { postJson } = await import('./post-json.js');
      if (provider === 'ollama') {
        // Truncation is allowed here, since the vector of a passage's start is still useful.
        const reply = await postJson(endpoint, '/api/embed', { model, input, truncate: true }, signal);
        return (reply as { embeddings?: unknown } | null)?.embeddings;
      }
      // The AI SDK's own embedding model ignores `index`, and a server may list the vectors in any order.
      const reply = await postJson(
        endpoint,
        '/embeddings',
        { model, input, encoding_format: 'float' },
        signal,
      );
      return z
        .object({ data: z.array(z.object({ index: z.number().default(0), embedding: z.unknown() })) })
        .safeParse(reply)
        .data?.data.sort((a, b) => a.index - b.index)
        .map(({ embedding }) => embedding);
    },
  };
}

function requestsOf(texts: string[], size: number): string[][] {
  // An empty string is refused.
  const heads = texts.map((text) => headOf(text, TOKENS_PER_TEXT).trim() || '.');
  return packByTokens(heads, TOKENS_PER_REQUEST, estimateTokens).flatMap((group) => [...chunks(group, size)]);
}
