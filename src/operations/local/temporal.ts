import type { LocalOperation } from './local-operation.js';

export const temporal: LocalOperation<'temporal'> = async () => {
  throw new Error('Not built yet.');
};
