import { setTimeout as sleep } from 'node:timers/promises';
import { SedimentError, throwIfAborted } from '../../memory/errors.js';
import { askedWaitMs, explainFailure } from './explain-failure.js';

const FIRST_WAIT_MS = 500;

/** A server that asks for a longer wait is left to the caller, who can put the work back in its queue. */
const LONGEST_WAIT_MS = 30_000;

export interface CallPolicy {
  /** Names the model in errors. */
  name: string;
  /** For each try. A call that ran out of time is not tried again. */
  timeoutMs: number;
  retries: number;
  /** Kept out of error messages. */
  key?: string;
}

/** Runs a request with a time limit, and again after passing faults. It throws only SedimentError. */
export async function callRemote<Result>(
  policy: CallPolicy,
  request: (signal: AbortSignal) => PromiseLike<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  for (let attempt = 0; ; attempt++) {
    throwIfAborted(signal);
    try {
      return await withDeadline(policy, request, signal);
    } catch (cause) {
      throwIfAborted(signal);
      const { error, transient } = explainFailure(policy.name, cause, policy.key);
      const waitMs = askedWaitMs(cause) ?? FIRST_WAIT_MS * 2 ** attempt * (0.5 + Math.random() / 2);
      if (!transient || attempt >= policy.retries || waitMs > LONGEST_WAIT_MS) throw error;
      await sleep(waitMs, undefined, { signal }).catch(() => throwIfAborted(signal));
    }
  }
}

/** Settles on time even if the request ignores its signal. */
async function withDeadline<Result>(
  { name, timeoutMs }: CallPolicy,
  request: (signal: AbortSignal) => PromiseLike<Result>,
  outer: AbortSignal | undefined,
): Promise<Result> {
  const controller = new AbortController();
  const stopped = new Promise<never>((_resolve, reject) => {
    controller.signal.addEventListener('abort', () => reject(controller.signal.reason));
  });
  const cancel = (): void => controller.abort(outer?.reason);
  const timer = setTimeout(() => {
    controller.abort(
      new SedimentError('model_unavailable', `${name} timed out: no reply within ${timeoutMs / 1000} s.`),
    );
  }, timeoutMs);
  outer?.addEventListener('abort', cancel);
  try {
    return await Promise.race([stopped, request(controller.signal)]);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener('abort', cancel);
  }
}
