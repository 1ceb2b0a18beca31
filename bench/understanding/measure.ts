import type { Embedder } from '../../src/index.js';

/** One row of the report. */
export type Measure = { measure: string; score: number; n: number };

/** What is loaded once for the many stores of a run. */
export interface Models {
  embedder: Embedder;
}
