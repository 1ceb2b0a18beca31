import { hasCode, messageOf, SedimentError, throwIfAborted } from '../memory/errors.js';
import type { LongRunning } from '../memory/reports/progress.js';
import type { Loaded } from './encoder-interfaces.js';

/** How long a model that could not be had is left alone, so that offline calls stay quick. */
const RETRY_AFTER_MS = 60_000;

/** Loads a model once for any number of callers. A failure becomes a notice, unless it is the user's mistake. */
export class ModelSlot<Model> {
  #loading?: Promise<Loaded<Model>>;
  #retryAt = Number.POSITIVE_INFINITY;

  constructor(
    private readonly load: (options: LongRunning) => Promise<Model>,
    private readonly describeFailure: (reason: string, error: unknown) => string,
  ) {}

  async get(options: LongRunning = {}): Promise<Loaded<Model>> {
    for (;;) {
      throwIfAborted(options.signal);
      if (!this.#loading || Date.now() >= this.#retryAt) this.#loading = this.#start(options);
      try {
        return await unlessAborted(this.#loading, options.signal);
      } catch (error) {
        // When the caller who started the load has left, the next one takes it over.
        if (!hasCode(error, 'aborted')) throw error;
      }
    }
  }

  async #start(options: LongRunning): Promise<Loaded<Model>> {
    this.#retryAt = Number.POSITIVE_INFINITY;
    try {
      return { model: await this.load(options) };
    } catch (error) {
      this.#retryAt = hasCode(error, 'aborted') ? 0 : Date.now() + RETRY_AFTER_MS;
      if (hasCode(error, 'aborted', 'invalid_input')) throw error;
      return { notice: this.describeFailure(messageOf(error).replace(/\.$/, ''), error) };
    }
  }
}

function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const leave = (): void => reject(new SedimentError('aborted', 'Cancelled.', { cause: signal.reason }));
    signal.addEventListener('abort', leave, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave));
  });
}
