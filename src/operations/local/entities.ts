import type { LocalOperation } from './local-operation.js';

export const entities: LocalOperation<'entities'> = async () => {
  throw new Error('Not built yet.');
};
