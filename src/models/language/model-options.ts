import { z } from 'zod';

/** A language model from any AI SDK provider. Only its outline is typed, so that any SDK version's models fit. */
export interface AiSdkModel {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
  doGenerate(options: never): PromiseLike<unknown>;
}

/** Limits on one subject's use of the language model in one UTC day. */
export interface Budget {
  callsPerDay?: number;
  /** Input and output together. */
  tokensPerDay?: number;
}

export interface ModelOptions {
  /**
   * An AI SDK model, or `provider:name` with `openai`, `anthropic`, `ollama` or `openai-compatible`.
   * `claude-code:NAME` and `codex:NAME` run that installed client, and spend its user's plan.
   */
  model?: string | AiSdkModel;
  /** The server of a named model. */
  modelUrl?: string;
  /** The API key of a named model. Defaults to OPENAI_API_KEY or ANTHROPIC_API_KEY, for those providers. */
  modelKey?: string;
  /** How long one request may take. Five minutes by default. */
  modelTimeoutMs?: number;
  /** Further tries after a rate limit, a server's error or a lost connection. Two by default. */
  modelRetries?: number;
  /** How many tokens of the model's context window to use. Batches and replies are sized from it. */
  modelContextTokens?: number;
  budget?: Budget;
}

function isAiSdkModel(value: unknown): value is AiSdkModel {
  const model = value as Partial<AiSdkModel> | null;
  return typeof model?.doGenerate === 'function' && model.specificationVersion !== 'v1';
}

const count = z.number().int().min(0);

export const modelOptionsSchema = z.object({
  model: z
    .custom<string | AiSdkModel>((value) => typeof value === 'string' || isAiSdkModel(value), {
      error: 'must be provider:name, or a language model of AI SDK 5 or later',
    })
    .optional(),
  modelUrl: z.string().trim().min(1).optional(),
  modelKey: z.string().optional(),
  modelTimeoutMs: count.min(1).max(3_600_000).optional(),
  modelRetries: count.max(10).optional(),
  modelContextTokens: count.min(4_096).optional(),
  budget: z.strictObject({ callsPerDay: count.optional(), tokensPerDay: count.optional() }).optional(),
});
