import type { LongRunning } from '../../memory/reports/progress.js';
import type { Encoders } from '../../models/encoder-interfaces.js';
import type { LocalTools } from './local-operation.js';

/** The nine operations with no key, and what only the trained models do. */
export type LocalOperations = ReturnType<typeof localOperations>;

/** Each operation loads on first use, so recall never pays for the tagger. */
export function localOperations(encoders: Encoders) {
  function lazily<Input, Output>(load: () => Promise<(input: Input, tools: LocalTools) => Promise<Output>>) {
    let loading: ReturnType<typeof load> | undefined;
    return async (input: Input, options: LongRunning = {}): Promise<Output> => {
      loading ??= load();
      return (await loading)(input, { encoders, signal: options.signal, onProgress: options.onProgress });
    };
  }
  return {
    classify: lazily(async () => (await import('./single-claim.js')).classify),
    extract: lazily(async () => (await import('./extract.js')).extract),
    entities: lazily(async () => (await import('./single-claim.js')).entities),
    temporal: lazily(async () => (await import('./temporal.js')).temporal),
    consolidate: lazily(async () => (await import('./consolidate.js')).consolidate),
    compact: lazily(async () => (await import('./compact.js')).compact),
    reconcile: lazily(async () => (await import('./single-claim.js')).reconcile),
    query: lazily(async () => (await import('./query.js')).query),
    answer: lazily(async () => (await import('./answer.js')).answer),
    read: lazily(async () => (await import('./extract.js')).read),
    describe: lazily(async () => (await import('./extract.js')).describe),
    compare: lazily(async () => (await import('./comparer/compare.js')).compare),
    support: lazily(async () => (await import('./comparer/compare.js')).support),
  };
}
