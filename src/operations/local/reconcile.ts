import type { LocalOperation } from './local-operation.js';

export const reconcile: LocalOperation<'reconcile'> = async () => ({
  verdict: 'consistent',
  resolution: '',
  weaker_id: null,
  confidence: 0,
});
