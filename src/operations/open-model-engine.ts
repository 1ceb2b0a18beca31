import type { Meter } from '../models/language/language-model.js';
import type { AiSdkModel } from '../models/language/model-options.js';
import { openLanguageModel } from '../models/language/open-language-model.js';
import type { Engine, EngineOptions } from './open-engine.js';
import type { Operations } from './operations.js';
import { usageMeter } from './usage/usage-meter.js';

export async function openModelEngine(
  given: string | AiSdkModel,
  options: EngineOptions & { language?: string },
  local: Operations,
): Promise<Engine> {
  const metered = openLanguageModel(given, options);

  function engine(meter?: Meter): Engine {
    const model = metered(meter);
    return {
      kind: 'model',
      name: model.name,
      operations: local,
      local,
      model,
      forSubject: (binding) => engine(usageMeter(binding, options.budget)),
    };
  }
  return engine();
}
