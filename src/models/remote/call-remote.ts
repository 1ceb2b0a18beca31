import { SedimentError } from '../../memory/errors.js';
import { withRetries } from '../retry.js';
import { askedWaitMs, explainFailure } from './provider-errors.js';

/** If a server asks for a longer wait, the call fails instead, so that the caller can put the work back in its queue. */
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

/** Runs a request with a time limit, and retries it after transient errors. It throws only SedimentError. */
export function callRemote<Result>(
  policy: CallPolicy,
  request: (signal: AbortSignal) => PromiseLike<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  let transient = false;
  const attempt = (): Promise<Result> =>
    withDeadline(policy, request, signal).catch((cause) => {
      const failure = explainFailure(policy.name, cause, policy.key);
      transient = failure.transient;
      throw failure.error;
    });
  return withRetries(attempt, {
    retries: policy.retries,
    signal,
    waitAfter({ cause }) {
      const waitMs = askedWaitMs(cause) ?? 0;
      return transient && waitMs <= LONGEST_WAIT_MS ? waitMs : undefined;
    },
  });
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
