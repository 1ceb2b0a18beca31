import { setTimeout as sleep } from 'node:timers/promises';
import { throwIfAborted } from '../memory/errors.js';

/** The first backoff is up to twice this, and each later one doubles. */
const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 10_000;

interface RetryOptions {
  retries: number;
  signal: AbortSignal | undefined;
  /** How long the server asked us to wait, on top of the backoff. Undefined if the error is not worth another try. */
  waitAfter(error: Error): number | undefined;
}

/** Runs a request again after transient errors. */
export async function withRetries<Result>(
  request: () => Promise<Result>,
  { retries, signal, waitAfter }: RetryOptions,
): Promise<Result> {
  const { default: retry } = await import('p-retry');
  return retry(request, {
    retries,
    signal,
    minTimeout: FIRST_BACKOFF_MS,
    maxTimeout: LONGEST_BACKOFF_MS,
    randomize: true,
    shouldRetry({ error }) {
      const waitMs = waitAfter(error);
      return waitMs !== undefined && sleep(waitMs, true, { signal });
    },
  }).catch((error) => {
    throwIfAborted(signal);
    throw error;
  });
}
