import { SedimentError } from '../memory/errors.js';
import type { Encoders } from '../models/encoder-interfaces.js';
import type { Engine, EngineOptions } from './engine.js';
import { localOperations } from './local/local-operations.js';

export async function openEngine(
  options: EngineOptions & { language?: string },
  encoders: Encoders,
): Promise<Engine> {
  const local = localOperations(encoders);
  if (options.model !== undefined) {
    const { openModelEngine } = await import('./open-model-engine.js');
    return openModelEngine(options.model, options, local);
  }
  if (options.card !== undefined) {
    throw new SedimentError(
      'invalid_input',
      'card: a task card needs the model that it describes. Set model or SEDIMENT_MODEL too.',
    );
  }
  const engine: Engine = { kind: 'local', name: 'local', operations: local, local, forSubject: () => engine };
  return engine;
}
