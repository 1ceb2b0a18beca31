import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { throwIfAborted } from '../memory/errors.js';
import { Refusal } from './failure.js';

/** The longest pause for new requests, in turns of the event loop. Otherwise constant arrivals would stop all work. */
const MAX_PAUSE_TURNS = 256;

/** A longer turn means that the event loop is busy with other work. The pause then ends, since it only adds delay. */
const IDLE_TURN_MS = 4;

/** A key may hold this many slots for each free one. A single key can therefore take three quarters of them. */
const KEY_SLOTS_PER_FREE = 3;

export interface LaneLimits {
  concurrency: number;
  queue: number;
  maxWaitMs: number;
}

/** Who sent a request. Without keys, callers are distinguished by subject only. */
export interface Caller {
  key?: string;
  subject?: string;
  signal: AbortSignal;
}

/**
 * Admission control: it limits how many requests run and how many queue, and refuses the rest. No single caller can
 * take every slot.
 */
export class Lane {
  readonly #running: Capacity;
  readonly #queued: Capacity;
  /** The queued requests in order of arrival, each as a function that starts it. */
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
      // The pause comes after each start, so a request to an idle server is not delayed.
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
   * Lets the event loop accept new requests. SQLite's work never yields, and Node accepts one connection in each turn.
   * Without this pause, a burst would wait in the kernel's backlog, where it can't be queued fairly or refused.
   */
  async #letArrivalsIn(): Promise<void> {
    await yieldToEvents();
    // It takes one turn to accept a connection, and one to read its request.
    for (let turn = 0, quietTurns = 0; turn < MAX_PAUSE_TURNS && quietTurns < 2; turn++) {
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
 * A number of slots, shared by dynamic thresholds: a subject gets another only while it holds fewer than are free.
 * So one subject can take half, a second one half of the rest, and so on, and a newcomer still finds room.
 */
class Capacity {
  taken = 0;
  readonly #byKey = new Map<string | undefined, number>();
  readonly #bySubject = new Map<string | undefined, number>();

  constructor(private readonly size: number) {}

  admits(caller: Caller): boolean {
    const free = this.size - this.taken;
    return this.#ofSubject(caller) < free && this.#ofKey(caller) < free * KEY_SLOTS_PER_FREE;
  }

  compare(one: Caller, other: Caller): number {
    return this.#ofKey(one) - this.#ofKey(other) || this.#ofSubject(one) - this.#ofSubject(other);
  }

  add({ key, subject }: Caller, slots: 1 | -1): void {
    this.taken += slots;
    if (key !== undefined) tally(this.#byKey, key, slots);
    tally(this.#bySubject, subject, slots);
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
