import type { LocalOperation } from './local-operation.js';

export const consolidate: LocalOperation<'consolidate'> = async () => {
  throw new Error('Not built yet.');
};
