import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { throwIfAborted } from '../../memory/errors.js';
import { Refusal } from '../failure.js';

export interface LaneLimits {
  concurrency: number;
  queue: number;
  patienceMs: number;
}

/** Runs so much work at once, lets so much wait for so long, and refuses the rest. */
export class Lane {
  #running = 0;
  readonly #waiting = new Set<() => void>();

  constructor(private readonly limits: LaneLimits) {}

  get running(): number {
    return this.#running;
  }

  get waiting(): number {
    return this.#waiting.size;
  }

  async run<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    if (this.#running < this.limits.concurrency) this.#running++;
    else await this.#wait();
    try {
      // SQLite never yields. Without this, requests would pile up unseen in the sockets rather than here.
      await yieldToEvents();
      throwIfAborted(signal);
      return await work();
    } finally {
      const [next] = this.#waiting;
      if (next) next();
      else this.#running--;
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
