import { channel } from 'node:diagnostics_channel';

/** A metered call that has ended. It names no subject. */
export interface ModelCall {
  model: string;
  purpose: string;
  inputTokens: number;
  outputTokens: number;
  failed: boolean;
}

const calls = channel('sediment:model-call');

export function announceModelCall(call: ModelCall): void {
  calls.publish(call);
}

/** Hears of every call in this process, until the returned function is called. */
export function watchModelCalls(listener: (call: ModelCall) => void): () => void {
  const hear = (call: unknown): void => listener(call as ModelCall);
  calls.subscribe(hear);
  return () => void calls.unsubscribe(hear);
}
