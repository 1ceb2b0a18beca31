import type { InputOf, OperationName, Operations, OutputOf } from '../operations.js';
import { answer, query } from './asking.js';
import { compact, consolidate, reconcile } from './comparing.js';
import type { PromptedOperation, Prompter } from './prompter.js';
import { classify, entities, extract, temporal } from './reading.js';

/** The nine operations on a language model, whichever prompts it is given. */
export function promptedOperations(prompter: Prompter, local: Operations): Operations {
  function bind<Name extends OperationName>(operation: PromptedOperation<Name>) {
    return (input: InputOf<Name>, options?: { signal?: AbortSignal }): Promise<OutputOf<Name>> =>
      operation(input, { prompter, local, signal: options?.signal });
  }
  return {
    classify: bind<'classify'>(classify),
    extract: bind<'extract'>(extract),
    entities: bind<'entities'>(entities),
    temporal: bind<'temporal'>(temporal),
    consolidate: bind<'consolidate'>(consolidate),
    compact: bind<'compact'>(compact),
    reconcile: bind<'reconcile'>(reconcile),
    query: bind<'query'>(query),
    answer: bind<'answer'>(answer),
  };
}
