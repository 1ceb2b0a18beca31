import type { InputOf, OperationName, Operations, OutputOf } from '../operations.js';
import type { ReplyOf } from './reply-schemas.js';

/** How one kind of model is asked: with our prompts, or with a task card's. */
export interface Prompter {
  /** The most tokens of input that one call should carry. */
  inputTokens: number;
  ask<Name extends OperationName>(
    name: Name,
    input: InputOf<Name>,
    signal?: AbortSignal,
  ): Promise<ReplyOf<Name>>;
}

/** Fits an input to the model, asks, and keeps only what the input bears out. */
export type PromptedOperation<Name extends OperationName> = (
  input: InputOf<Name>,
  tools: { prompter: Prompter; local: Operations; signal?: AbortSignal },
) => Promise<OutputOf<Name>>;
