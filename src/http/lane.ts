import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { throwIfAborted } from '../memory/errors.js';
import { Refusal } from './failure.js';

/** So that work goes on even while requests never stop arriving. */
const MOST_TURNS = 256;

/** A turn of the event loop that takes longer ran other work, which a pause would only make requests wait for. */
const IDLE_TURN_MS = 4;

/** A key may hold this many places for each that is free: three quarters of them, if it is alone. */
const KEY_PLACES_PER_FREE = 3;

export interface LaneLimits {
  concurrency: number;
  queue: number;
  maxWaitMs: number;
}

/** Whose request it is. A server that needs no key tells callers apart by subject only. */
export interface Caller {
  key?: string;
  subject?: string;
  signal: AbortSignal;
}

/** Runs so much work at once, lets so much wait for so long, and refuses the rest. No caller can fill it. */
export class Lane {
  readonly #running: Capacity;
  readonly #queued: Capacity;
  /** Each starts its request. They are in order of arrival. */
  readonly #waiters = new Map<() => void, Caller>();
  #arrivals = 0;
  #pause: Promise<void> | undefined;

  constructor(private readonly limits: LaneLimits) {
    this.#running = new Capacity(limits.concurrency);
    this.#queued = new Capacity(limits.queue);
  }

  get running(): number {
    return this.#running.taken;
  }

  get waiting(): number {
    return this.#queued.taken;
  }

  async run<Result>(caller: Caller, work: () => Promise<Result>): Promise<Result> {
    this.#arrivals++;
    if (this.#running.admits(caller)) this.#running.add(caller, 1);
    else await this.#wait(caller);
    try {
      // A pause follows each start, so a request that finds the lane quiet begins at once.
      await this.#pause;
      this.#pause ??= this.#letArrivalsIn();
      throwIfAborted(caller.signal);
      return await work();
    } finally {
      this.#running.add(caller, -1);
      while (this.#startNext());
    }
  }

  /** Starts the request whose key, and then whose subject, has the fewest running. Ties go to the oldest. */
  #startNext(): boolean {
    let next: [start: () => void, caller: Caller] | undefined;
    for (const waiter of this.#waiters) {
      if (this.#running.admits(waiter[1]) && (!next || this.#running.compare(waiter[1], next[1]) < 0))
        next = waiter;
    }
    next?.[0]();
    return next !== undefined;
  }

  /**
   * Work on SQLite never yields, and Node accepts one connection in each turn of its loop. Unless the loop turns
   * freely between two pieces of work, a crowd waits unseen in the kernel, where nothing can refuse it.
   */
  async #letArrivalsIn(): Promise<void> {
    await yieldToEvents();
    // It takes one turn to accept a connection, and one to read its request.
    for (let turn = 0, quietTurns = 0; turn < MOST_TURNS && quietTurns < 2; turn++) {
      const [seen, began] = [this.#arrivals, performance.now()];
      await yieldToEvents();
      if (performance.now() - began > IDLE_TURN_MS) break;
      quietTurns = seen === this.#arrivals ? quietTurns + 1 : 0;
    }
    this.#pause = undefined;
  }

  #wait(caller: Caller): Promise<void> {
    const busy = () => new Refusal('unavailable', 'The server is busy. Try again shortly.', 1);
    if (!this.#queued.admits(caller)) return Promise.reject(busy());
    return new Promise((resolve, reject) => {
      const leave = () => {
        this.#waiters.delete(start);
        this.#queued.add(caller, -1);
        clearTimeout(deadline);
      };
      const start = () => {
        leave();
        this.#running.add(caller, 1);
        resolve();
      };
      const deadline = setTimeout(() => {
        leave();
        reject(busy());
      }, this.limits.maxWaitMs);
      this.#waiters.set(start, caller);
      this.#queued.add(caller, 1);
    });
  }
}

/**
 * A number of places, shared by dynamic thresholds: a subject gets another only while it holds fewer than are free.
 * So one subject can take half, a second one half of the rest, and so on, and a newcomer still finds room.
 */
class Capacity {
  taken = 0;
  readonly #byKey = new Map<string | undefined, number>();
  readonly #bySubject = new Map<string | undefined, number>();

  constructor(private readonly size: number) {}

  admits(caller: Caller): boolean {
    const free = this.size - this.taken;
    return this.#ofSubject(caller) < free && this.#ofKey(caller) < free * KEY_PLACES_PER_FREE;
  }

  compare(one: Caller, other: Caller): number {
    return this.#ofKey(one) - this.#ofKey(other) || this.#ofSubject(one) - this.#ofSubject(other);
  }

  add({ key, subject }: Caller, places: 1 | -1): void {
    this.taken += places;
    if (key !== undefined) tally(this.#byKey, key, places);
    tally(this.#bySubject, subject, places);
  }

  #ofKey({ key }: Caller): number {
    return this.#byKey.get(key) ?? 0;
  }

  #ofSubject({ subject }: Caller): number {
    return this.#bySubject.get(subject) ?? 0;
  }
}

function tally<Name>(counts: Map<Name, number>, name: Name, change: number): void {
  const count = (counts.get(name) ?? 0) + change;
  if (count > 0) counts.set(name, count);
  else counts.delete(name);
}
