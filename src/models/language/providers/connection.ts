import type { LanguageModelV3CallOptions, LanguageModelV3Content } from '@ai-sdk/provider';
import type { ExactPrompt } from '../language-model.js';

export type Request = LanguageModelV3CallOptions & { exact?: ExactPrompt };

export interface Generation {
  content: LanguageModelV3Content[];
  finish: string;
  /** Undefined when the server doesn't say. */
  inputTokens: number | undefined;
  outputTokens: number | undefined;
}

/** Sends one request to one model. */
export type Connection = (request: Request) => Promise<Generation>;
