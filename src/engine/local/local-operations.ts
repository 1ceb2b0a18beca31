import type { Encoders } from '../../models/encoder-interfaces.js';
import type { InputOf, OperationName, Operations, OutputOf } from '../operations.js';
import type { LocalOperation } from './local-operation.js';

/** The engine that needs no key. Each operation loads on first use, so recall never pays for the parser. */
export function localOperations(encoders: Encoders): Operations {
  function lazily<Name extends OperationName>(
    name: Name,
    load: () => Promise<Record<Name, LocalOperation<Name>>>,
  ) {
    let loading: ReturnType<typeof load> | undefined;
    return async (input: InputOf<Name>, options?: { signal?: AbortSignal }): Promise<OutputOf<Name>> => {
      loading ??= load();
      return (await loading)[name](input, { encoders, signal: options?.signal });
    };
  }
  return {
    classify: lazily('classify', () => import('./classify.js')),
    extract: lazily('extract', () => import('./extract.js')),
    entities: lazily('entities', () => import('./entities.js')),
    temporal: lazily('temporal', () => import('./temporal.js')),
    consolidate: lazily('consolidate', () => import('./consolidate.js')),
    compact: lazily('compact', () => import('./compact.js')),
    reconcile: lazily('reconcile', () => import('./reconcile.js')),
    query: lazily('query', () => import('./query.js')),
    answer: lazily('answer', () => import('./answer.js')),
  };
}
