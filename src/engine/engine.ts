import { z } from 'zod';
import type { Binding } from '../ledger/binding.js';
import type { LanguageModel } from '../models/language/language-model.js';
import { type ModelOptions, modelOptionsSchema } from '../models/language/model-options.js';
import type { Operations } from './operations.js';

export interface EngineOptions extends ModelOptions {
  /** The task card of a model that is tuned for the nine operations: a JSON file's path, or its content. */
  card?: string | object;
}

export const engineOptionsSchema = modelOptionsSchema.extend({
  card: z
    .union([z.string().min(1), z.looseObject({})], { error: "must be a file's path or a task card" })
    .optional(),
});

export interface Engine {
  readonly kind: 'local' | 'model' | 'card';
  /** `local`, or the model's name. */
  readonly name: string;
  readonly operations: Operations;
  /** For steps that must not cost a language-model call. */
  readonly local: Operations;
  /** Set only when `kind` is `model`: a model tuned on a card follows no other prompt. */
  readonly model?: LanguageModel;
  /** The same engine, with its calls recorded for this subject and held to the budget. */
  forSubject(binding: Binding): Engine;
}
