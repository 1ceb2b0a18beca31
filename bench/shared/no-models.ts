/** Options of a store that runs no local model, for benchmarks of storage alone. */
export const NO_MODELS = { embedder: false, selector: false, comparer: false, reader: false } as const;
