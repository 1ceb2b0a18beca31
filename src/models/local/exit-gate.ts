const CLOSED = 0;
const INSIDE = 1;
/** Longer than any model takes to load. */
const MAX_WAIT_MS = 10_000;

/**
 * Keeps `process.exit` from ending a thread inside the native runtime, which aborts the whole process.
 * Threads pass the gate for each native call, and the exiting thread waits until none is inside.
 */
export class ExitGate {
  readonly #state: Int32Array;

  constructor(readonly memory = new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT)) {
    this.#state = new Int32Array(memory);
  }

  async pass<Result>(nativeCall: () => Result | Promise<Result>): Promise<Result> {
    Atomics.add(this.#state, INSIDE, 1);
    try {
      if (Atomics.load(this.#state, CLOSED)) throw new Error('the process is exiting');
      return await nativeCall();
    } finally {
      Atomics.sub(this.#state, INSIDE, 1);
      Atomics.notify(this.#state, INSIDE);
    }
  }

  close(): void {
    Atomics.store(this.#state, CLOSED, 1);
    for (
      let inside = Atomics.load(this.#state, INSIDE);
      inside > 0;
      inside = Atomics.load(this.#state, INSIDE)
    ) {
      if (Atomics.wait(this.#state, INSIDE, inside, MAX_WAIT_MS) === 'timed-out') return;
    }
  }
}
