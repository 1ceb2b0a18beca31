import type { LocalOperation } from './local-operation.js';

export const extract: LocalOperation<'extract'> = async () => ({ memories: [] });
