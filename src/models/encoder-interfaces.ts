import type { LongRunning } from '../memory/progress.js';

export interface Embedding {
  /** Unit length. */
  vector: Float32Array;
  /** Only local embedders give these. Special tokens are left out. */
  tokens?: {
    /** Each token's text, as the tokenizer spells it. */
    pieces: string[];
    /** One bit per dimension and token, set where the value is positive. */
    signs: Uint8Array;
  };
}

export interface Embedder {
  /** Vectors are cached under this id, so it changes whenever they would. */
  readonly id: string;
  embed(texts: string[], purpose: 'query' | 'document', options?: LongRunning): Promise<Embedding[]>;
}

/** Finds the span of each passage that best answers a question. */
export interface Reader {
  read(question: string, passages: string[]): Promise<{ start: number; end: number; score: number }[]>;
}

export interface Reranker {
  score(query: string, passages: string[]): Promise<number[]>;
}

/** A model, or why there is none. `notice` is absent when the caller switched the model off. */
export type Loaded<Model> = { model: Model; notice?: undefined } | { model?: undefined; notice?: string };

/** The models that recall uses, each loaded on first use. */
export interface Encoders {
  embedder(options?: LongRunning): Promise<Loaded<Embedder>>;
  reader(options?: LongRunning): Promise<Loaded<Reader>>;
  reranker(options?: LongRunning): Promise<Loaded<Reranker>>;
  close(): Promise<void>;
}
