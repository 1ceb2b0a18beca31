import type { Expression } from 'kysely';
import type { Database } from '../dialect.js';

/** How a database keeps a passage's vector and compares it with a query's. The search index's only seam. */
export interface VectorColumn {
  /** The value to insert. */
  encode(vector: Int8Array): Buffer | string;
  /** What to select from a row of `searchVectors`, and how to get the cosine with `query` from it. */
  compare(database: Database, query: Float32Array): Promise<Comparison>;
}

export interface Comparison {
  selection: Expression<unknown>;
  /** What is selected is a buffer, the same for every query, so it can be kept. */
  reusable?: boolean;
  cosine(selected: unknown): number;
}
