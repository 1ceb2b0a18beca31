import { isModelFailure } from '../../memory/errors.js';
import type { Embedding, Encoders } from '../../models/encoder-interfaces.js';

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
    const [embedding] = (await model.embed([question.toWellFormed()], 'query')) as [Embedding];
    return { embedded: { ...embedding, model: model.id, baseline: model.baseline ?? 0 } };
  } catch (error) {
    if (!isModelFailure(error)) throw error;
    return { notice: `Searching by keyword only. ${error.message}` };
  }
}
