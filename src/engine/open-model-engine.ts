import { SedimentError } from '../memory/errors.js';
import type { Meter } from '../models/language/language-model.js';
import type { AiSdkModel } from '../models/language/model-options.js';
import { openLanguageModel } from '../models/language/open-language-model.js';
import { cardOperations } from './card/card-operations.js';
import { loadTaskCard } from './card/task-card.js';
import type { Engine, EngineOptions } from './engine.js';
import { modelOperations } from './model/model-operations.js';
import type { Operations } from './operations.js';
import { usageMeter } from './usage/usage-meter.js';

export async function openModelEngine(
  given: string | AiSdkModel,
  options: EngineOptions & { language?: string },
  local: Operations,
): Promise<Engine> {
  const metered = openLanguageModel(given, options);
  const card = options.card === undefined ? undefined : await loadTaskCard(options.card);
  if (card && typeof given === 'string' && given.startsWith('anthropic:')) {
    throw new SedimentError(
      'invalid_input',
      "card: Anthropic's API takes no chat-template arguments. Serve the card's model with ollama: or openai-compatible:.",
    );
  }

  function engine(meter?: Meter): Engine {
    const model = metered(meter);
    const common = {
      name: model.name,
      local,
      forSubject: (binding) => engine(usageMeter(binding, options.budget)),
    } satisfies Partial<Engine>;
    return card
      ? { ...common, kind: 'card', operations: cardOperations(model, local, card) }
      : { ...common, kind: 'model', model, operations: modelOperations(model, local, options.language) };
  }
  return engine();
}
