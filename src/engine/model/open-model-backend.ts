import { SedimentError } from '../../memory/errors.js';
import type { Meter } from '../../models/language/language-model.js';
import type { AiSdkModel } from '../../models/language/model-options.js';
import { openLanguageModel } from '../../models/language/open-language-model.js';
import { usageMeter } from '../../models/usage-meter.js';
import type { LocalOperations } from '../local/local-operations.js';
import type { Backend, EngineOptions, ModelBackend } from '../open-backend.js';
import { modelOperations, research } from './model-operations.js';
import { cardOperations, loadTaskCard } from './task-card.js';

export async function openModelBackend(
  given: string | AiSdkModel,
  options: EngineOptions & { language?: string },
  local: LocalOperations,
): Promise<Backend> {
  const metered = openLanguageModel(given, options);
  const card = options.card === undefined ? undefined : await loadTaskCard(options.card);
  if (card && typeof given === 'string' && given.startsWith('anthropic:')) {
    throw new SedimentError(
      'invalid_input',
      "card: Anthropic's API takes no chat-template arguments. Serve the card's model with ollama: or openai-compatible:.",
    );
  }

  function backend(meter?: Meter): ModelBackend {
    const model = metered(meter);
    const operations = card
      ? cardOperations(model, local, card)
      : modelOperations(model, local, options.language);
    return { model, operations, research: (input, longRunning) => research(model, input, longRunning) };
  }
  return {
    kind: card ? 'card' : 'model',
    operations: backend().operations,
    local,
    meteredFor: (binding) => backend(usageMeter(binding, options.budget)),
  };
}
