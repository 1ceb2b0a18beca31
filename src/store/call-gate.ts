import { SedimentError, toSedimentError } from '../memory/errors.js';

/** Wraps every public call, so that it throws only `SedimentError` and `close` can wait for it. */
export class CallGate {
  readonly #running = new Set<Promise<unknown>>();
  #closed = false;

  /** `explain` converts the errors that it recognises, such as a database's. */
  constructor(private readonly explain?: (error: unknown) => SedimentError | undefined) {}

  async run<Result>(call: () => Promise<Result>): Promise<Result> {
    if (this.#closed) throw new SedimentError('unavailable', 'The store is closed.');
    const running = (async () => call())();
    this.#running.add(running);
    try {
      return await running;
    } catch (error) {
      throw toSedimentError(error, this.explain);
    } finally {
      this.#running.delete(running);
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#running);
  }
}
