import { hasCode } from '../../memory/errors.js';
import type { Embedding, Encoders } from '../../models/encoder-interfaces.js';
import { embedChecked } from '../embed-checked.js';

export interface EmbeddedQuestion extends Embedding {
  model: string;
  /** The cosine that this model gives unrelated texts. */
  baseline: number;
}

/** A search goes on by keyword when the embedder is missing or fails, and says so. */
export async function embedQuestion(
  encoders: Encoders,
  question: string,
): Promise<{ embedded?: EmbeddedQuestion; notice?: string }> {
  const { model, notice } = await encoders.embedder();
  if (!model) return { notice };
  try {
    const [embedding] = (await embedChecked(model, [question.toWellFormed()], 'query')) as [Embedding];
    return { embedded: { ...embedding, model: model.id, baseline: model.baseline ?? 0 } };
  } catch (error) {
    if (!hasCode(error, 'model_unavailable', 'model_denied', 'model_output', 'rate_limited')) throw error;
    return { notice: `Searching by keyword only. ${error.message}` };
  }
}
