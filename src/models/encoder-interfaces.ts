import type { LongRunning } from '../memory/reports/progress.js';

export interface Embedding {
  /** Your own embedder needn't normalise it. The vectors that `Encoders` gives have unit length. */
  vector: Float32Array;
  /** Only local embedders give these. Special tokens are left out. */
  tokens?: {
    /** Each token's text, as the tokenizer spells it. */
    pieces: string[];
    /**
     * Each token's binary-quantised vector, in whole bytes. Dimension `d` is bit `d % 8` of byte `d >> 3`, set where it
     * is positive.
     */
    signs: Uint8Array;
  };
}

export interface Embedder {
  /** Vectors are cached under this id, so it changes whenever they would. */
  readonly id: string;
  /** The usual cosine of a query and an unrelated text: near 0 for most models, which is the default, but 0.7 for some. */
  readonly baseline?: number;
  embed(texts: string[], purpose: 'query' | 'document', options?: LongRunning): Promise<Embedding[]>;
}

/**
 * A stretch of a passage, scored by the sum of its start and end logits. Answers' thresholds assume a model
 * trained on SQuAD 2.0, whose scores fall below about 4 where a passage has no answer.
 */
export interface AnswerSpan {
  start: number;
  end: number;
  score: number;
}

/** Finds the spans of each passage that might answer a question, best first. */
export interface Reader {
  read(question: string, passages: string[]): Promise<AnswerSpan[][]>;
}

export interface Reranker {
  score(query: string, passages: string[]): Promise<number[]>;
}

/** A model, or why there is none. `notice` is absent when the caller switched the model off. */
export type Loaded<Model> = { model: Model; notice?: undefined } | { model?: undefined; notice?: string };

/** The models that recall and the local engine use, each loaded on first use. */
export interface Encoders {
  embedder(options?: LongRunning): Promise<Loaded<Embedder>>;
  selector(options?: LongRunning): Promise<Loaded<Tagger>>;
  comparer(options?: LongRunning): Promise<Loaded<Tagger>>;
  reader(options?: LongRunning): Promise<Loaded<Reader>>;
  reranker(options?: LongRunning): Promise<Loaded<Reranker>>;
  close(): Promise<void>;
}

/** Two texts as words, each with the space before it. */
export interface WordPair {
  first: string[];
  second: string[];
  /** For each word of both, a flag that the model was trained to read. */
  marks?: boolean[];
}

/** The outputs of each of a model's heads: a row for every word of the first text, and then of the second. */
export type WordScores = Record<string, Float32Array[]>;

/** The selector or the comparer: a model that scores each word of a pair of texts. */
export interface Tagger {
  tag(inputs: WordPair[], options?: LongRunning): Promise<WordScores[]>;
}
