import { messageOf, SedimentError, throwIfAborted } from '../memory/errors.js';
import type { Embedder, Embedding } from './encoder-interfaces.js';

/** Far above any embedder's, and a bound on what a faulty one can make us store. */
const MOST_DIMENSIONS = 16_000;

/** A vector this near to unit length is left as it is. */
const LENGTH_TOLERANCE = 1e-3;

/** Wraps a server's embedder or the user's own, so that it gives unit vectors or fails with a SedimentError. */
export function checkedEmbedder(embedder: Embedder): Embedder {
  const { id, baseline } = embedder;
  return {
    id,
    baseline,
    async embed(texts, purpose, options = {}) {
      if (texts.length === 0) return [];
      let embeddings: Embedding[];
      try {
        embeddings = await embedder.embed(texts, purpose, options);
      } catch (cause) {
        throwIfAborted(options.signal);
        if (cause instanceof SedimentError) throw cause;
        throw new SedimentError('model_unavailable', `The embedder ${id} failed: ${messageOf(cause)}`, {
          cause,
        });
      }
      if (!areSound(embeddings, texts.length)) {
        throw new SedimentError(
          'model_output',
          `The embedder ${id} must return one { vector } for each text, all of one size (at most ${MOST_DIMENSIONS}) and finite.`,
        );
      }
      return embeddings.map((embedding) => ({ ...embedding, vector: unitLength(embedding.vector) }));
    },
  };
}

function areSound(embeddings: Embedding[], count: number): boolean {
  if (!Array.isArray(embeddings) || embeddings.length !== count) return false;
  const vectors = embeddings.map((embedding) => embedding?.vector);
  const size = vectors[0]?.length ?? 0;
  return (
    size > 0 &&
    size <= MOST_DIMENSIONS &&
    vectors.every((vector) => vector?.length === size && vector.every?.(Number.isFinite))
  );
}

function unitLength(vector: Float32Array): Float32Array {
  const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0));
  return length === 0 || Math.abs(length - 1) < LENGTH_TOLERANCE
    ? vector
    : vector.map((value) => value / length);
}
