import type { LongRunning } from '../memory/progress.js';
import type { Embedder, Encoders } from './encoder-interfaces.js';

export interface EncoderOptions {
  /** A model's name or folder, your own embedder, or false for keywords only. */
  embedder?: string | Embedder | false;
  /** A model's name or folder, or false to answer with whole sentences. */
  reader?: string | false;
  /** True for the default reranker, or a model's name or folder. Off by default. */
  reranker?: string | boolean;
  /** False uses only the models that are cached already. */
  download?: boolean;
  onProgress?: LongRunning['onProgress'];
}

export function openEncoders(options: EncoderOptions): Encoders {
  return {
    embedder: async () => (typeof options.embedder === 'object' ? { model: options.embedder } : {}),
    reader: async () => ({}),
    reranker: async () => ({}),
    close: async () => {},
  };
}
