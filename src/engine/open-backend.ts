import { z } from 'zod';
import type { Binding } from '../ledger/binding.js';
import { SedimentError } from '../memory/errors.js';
import type { LongRunning } from '../memory/reports/progress.js';
import type { Encoders } from '../models/encoder-interfaces.js';
import type { LanguageModel } from '../models/language/language-model.js';
import { type ModelOptions, modelOptionsSchema } from '../models/language/model-options.js';
import { type LocalOperations, localOperations } from './local/local-operations.js';
import type { Operations, ResearchInput, ResearchReply } from './operations.js';

export interface EngineOptions extends ModelOptions {
  /** The task card of a model that is tuned for the nine operations: a JSON file's path, or its content. */
  card?: string | object;
}

export const engineOptionsSchema = modelOptionsSchema.extend({
  card: z
    .union([z.string().min(1), z.looseObject({})], { error: "must be a file's path or a task card" })
    .optional(),
});

export interface ModelBackend {
  model: LanguageModel;
  operations: Operations;
  /** One round of `ask`. Only a general model can do it, since a model on a task card follows no other prompt. */
  research(input: ResearchInput, options?: LongRunning): Promise<ResearchReply>;
}

/** What runs the nine operations: the local engine, a general language model, or a model that is tuned on a task card. */
export type Backend = { operations: Operations; local: LocalOperations } & (
  | { kind: 'local' }
  | {
      kind: 'model' | 'card';
      /** The same model, with its calls recorded for a subject and held to the budget. */
      meteredFor(binding: Binding): ModelBackend;
    }
);

export async function openBackend(
  options: EngineOptions & { language?: string },
  encoders: Encoders,
): Promise<Backend> {
  const local = localOperations(encoders);
  if (options.model !== undefined) {
    const { openModelBackend } = await import('./model/open-model-backend.js');
    return openModelBackend(options.model, options, local);
  }
  if (options.card !== undefined) {
    throw new SedimentError(
      'invalid_input',
      'card: a task card needs the model that it describes. Set model or SEDIMENT_MODEL too.',
    );
  }
  return { kind: 'local', operations: local, local };
}
