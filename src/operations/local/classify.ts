import type { LocalOperation } from './local-operation.js';

export const classify: LocalOperation<'classify'> = async () => {
  throw new Error('Not built yet.');
};
