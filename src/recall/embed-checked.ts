import { messageOf, SedimentError, throwIfAborted } from '../memory/errors.js';
import type { LongRunning } from '../memory/progress.js';
import type { Embedder, Embedding } from '../models/encoder-interfaces.js';

/** The most that pgvector stores. */
const MOST_DIMENSIONS = 16_000;

/** Calls an embedder, which may be the user's own, and refuses output that would spoil the index. */
export async function embedChecked(
  embedder: Embedder,
  texts: string[],
  purpose: 'query' | 'document',
  options: LongRunning = {},
): Promise<Embedding[]> {
  if (texts.length === 0) return [];
  let embeddings: Embedding[];
  try {
    embeddings = await embedder.embed(texts, purpose, options);
  } catch (cause) {
    throwIfAborted(options.signal);
    if (cause instanceof SedimentError) throw cause;
    throw new SedimentError('model_unavailable', `The embedder ${embedder.id} failed: ${messageOf(cause)}`, {
      cause,
    });
  }

  const size = embeddings[0]?.vector?.length ?? 0;
  const sound = ({ vector }: Embedding): boolean => vector?.length === size && vector.every(Number.isFinite);
  if (
    embeddings.length !== texts.length ||
    size === 0 ||
    size > MOST_DIMENSIONS ||
    !embeddings.every(sound)
  ) {
    throw new SedimentError(
      'model_output',
      `The embedder ${embedder.id} must return one { vector } for each text, all of one size (at most ${MOST_DIMENSIONS}) and finite.`,
    );
  }
  return embeddings.map((embedding) => ({ ...embedding, vector: unitLength(embedding.vector) }));
}

function unitLength(vector: Float32Array): Float32Array {
  const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
  return length === 0 || Math.abs(length - 1) < 1e-3 ? vector : vector.map((value) => value / length);
}
