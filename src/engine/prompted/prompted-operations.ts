import type { InputOf, OperationName, Operations, OutputOf } from '../operations.js';
import { answer } from './answer.js';
import { classify } from './classify.js';
import { compact } from './compact.js';
import { consolidate } from './consolidate.js';
import { entities } from './entities.js';
import { extract } from './extract.js';
import type { PromptedOperation, Prompter } from './prompter.js';
import { query } from './query.js';
import { reconcile } from './reconcile.js';
import { temporal } from './temporal.js';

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
