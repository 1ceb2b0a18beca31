import type { LocalOperation } from './local-operation.js';

export const compact: LocalOperation<'compact'> = async () => {
  throw new Error('Not built yet.');
};
