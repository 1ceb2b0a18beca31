import { z } from 'zod';
import { type EngineOptions, engineOptionsSchema, openBackend } from '../engine/open-backend.js';
import { type InputOf, type OperationName, type Operations, operationNames } from '../engine/operations.js';
import { parseTextInput } from '../engine/text-format/parse-text-input.js';
import { limits } from '../memory/limits.js';
import { parseInput } from '../memory/parse-input.js';
import { type EncoderOptions, encoderOptionsSchema, openEncoders } from '../models/open-encoders.js';
import { inputSchemas } from './input-schemas.js';

export { type OperationName, operationNames };

/** There is no `budget`, because usage is counted in a store. */
export interface OperationsOptions extends Omit<EngineOptions, 'budget'>, EncoderOptions {
  /** The language that a general model writes memories in. */
  language?: string;
}

/** Each operation takes its typed input, or the same in its text form. */
export type OpenOperations = {
  [Name in OperationName]: (
    input: InputOf<Name> | string,
    options?: { signal?: AbortSignal },
  ) => ReturnType<Operations[Name]>;
} & {
  readonly engine: 'local' | 'model' | 'card';
  /** Frees the local models. */
  close(): Promise<void>;
};

const optionsSchema = engineOptionsSchema
  .omit({ budget: true })
  .extend({ ...encoderOptionsSchema.shape, language: z.string().optional() });

/**
 * The nine operations without a store: local by default, or on the given model, with or without a task card.
 *
 * @example
 * const operations = await openOperations();
 * console.log(await operations.classify('Lena is allergic to sesame.'));
 * await operations.close();
 */
export async function openOperations(options: OperationsOptions = {}): Promise<OpenOperations> {
  const checkedOptions = parseInput(optionsSchema, options, 'options');
  const encoders = openEncoders(options);
  const { kind, operations } = await openBackend(checkedOptions, encoders);

  function checked<Name extends OperationName>(name: Name) {
    return async (given: InputOf<Name> | string, callOptions?: { signal?: AbortSignal }) => {
      const input =
        typeof given === 'string'
          ? parseTextInput(name, parseInput(z.string().max(limits.message), given, 'input'))
          : given;
      return operations[name](parseInput(inputSchemas[name], input, 'input') as InputOf<Name>, callOptions);
    };
  }
  const methods = Object.fromEntries(operationNames.map((name) => [name, checked(name)]));
  return { ...methods, engine: kind, close: () => encoders.close() } as OpenOperations;
}
