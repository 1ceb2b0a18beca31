import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { throwIfAborted } from '../../memory/errors.js';
import { Refusal } from '../failure.js';

/** So that work goes on even while requests never stop arriving. */
const MOST_ROUNDS = 32;

export interface LaneLimits {
  concurrency: number;
  queue: number;
  patienceMs: number;
}

/** Runs so much work at once, lets so much wait for so long, and refuses the rest. */
export class Lane {
  #running = 0;
  #arrivals = 0;
  #lastStart = Promise.resolve();
  readonly #waiting = new Set<() => void>();

  constructor(private readonly limits: LaneLimits) {}

  get running(): number {
    return this.#running;
  }

  get waiting(): number {
    return this.#waiting.size;
  }

  async run<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    this.#arrivals++;
    if (this.#running < this.limits.concurrency) this.#running++;
    else await this.#wait();
    try {
      this.#lastStart = this.#lastStart.then(() => this.#letArrivalsIn());
      await this.#lastStart;
      throwIfAborted(signal);
      return await work();
    } finally {
      const [next] = this.#waiting;
      if (next) next();
      else this.#running--;
    }
  }

  /**
   * Work on SQLite never yields, and Node accepts one connection in each turn of its loop. Unless the loop turns
   * freely between two pieces of work, a crowd waits unseen in the kernel, where nothing can refuse it.
   */
  async #letArrivalsIn(): Promise<void> {
    for (let round = 0, seen = -1; round < MOST_ROUNDS && seen !== this.#arrivals; round++) {
      seen = this.#arrivals;
      // One turn to accept a connection, and one to read its request.
      await yieldToEvents();
      await yieldToEvents();
    }
  }

  #wait(): Promise<void> {
    const busy = () => new Refusal('unavailable', 'The server is busy. Try again shortly.', 1);
    if (this.#waiting.size >= this.limits.queue) return Promise.reject(busy());
    return new Promise((resolve, reject) => {
      const start = () => {
        this.#waiting.delete(start);
        clearTimeout(deadline);
        resolve();
      };
      const deadline = setTimeout(() => {
        this.#waiting.delete(start);
        reject(busy());
      }, this.limits.patienceMs);
      this.#waiting.add(start);
    });
  }
}
