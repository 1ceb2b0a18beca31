import type { LanguageModelV3Message } from '@ai-sdk/provider';
import type { z } from 'zod';

/** A turn of a tool loop, in the AI SDK's provider format. */
export type ChatMessage = Exclude<LanguageModelV3Message, { role: 'system' }>;

interface Call {
  /** What the call is for, such as `extraction` or `surface`. Usage is recorded under it. */
  purpose: string;
  system: string;
  signal?: AbortSignal;
}

export interface JsonCall<Output> extends Call {
  user: string;
  /** The reply must pass this, whatever the provider promised. */
  schema: z.ZodType<Output>;
  /** The schema that is sent to the provider, if it is stricter than `schema`. */
  requested?: z.ZodType;
  /** For a model tuned on fixed prompts: greedy decoding, these template arguments, and no grammar. */
  exact?: ExactPrompt;
}

export interface ExactPrompt {
  templateArguments: Record<string, string | number | boolean>;
  /** The whole prompt as the model's template renders it, for a server that can't take the arguments. */
  rendered?: string;
}

export interface ToolsCall extends Call {
  messages: ChatMessage[];
  tools: { name: string; description: string; inputSchema: z.ZodType }[];
}

export interface ToolsReply {
  text: string;
  /** `input` is not validated. It is the raw text when the model's arguments were not JSON. */
  toolCalls: { id: string; name: string; input: unknown }[];
  /** The model's turn, to be sent back as it is: some providers sign their reasoning. */
  message: ChatMessage;
}

/**
 * A language model behind time limits, retries and a budget. A call fails with `model_denied`,
 * `model_unavailable`, `model_output`, `model_truncated`, `budget_exceeded` or `aborted`.
 */
export interface LanguageModel {
  readonly name: string;
  /** How long a prompt may be, after room is left for the reply. */
  readonly inputTokens: number;
  readonly outputTokens: number;
  json<Output>(call: JsonCall<Output>): Promise<Output>;
  /** One turn of a tool loop. The caller runs the tools. */
  tools(call: ToolsCall): Promise<ToolsReply>;
}

/** Counts one subject's calls. */
export interface Meter {
  /** Records a call of about this many input tokens before it is made, or throws `budget_exceeded`. */
  begin(call: { model: string; purpose: string; inputTokens: number }): Promise<Booking>;
}

export interface Booking {
  /** Replaces the recorded estimate with what the call really used. */
  end(used: { inputTokens: number; outputTokens: number; failed: boolean }): Promise<void>;
}
