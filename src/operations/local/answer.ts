import type { LocalOperation } from './local-operation.js';

export const answer: LocalOperation<'answer'> = async () => {
  throw new Error('Not built yet.');
};
