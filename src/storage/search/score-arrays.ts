/** Arrays under this size are cheap to allocate. Larger ones are rounded up to a multiple of it, and reused. */
const STEP_BYTES = 64 * 2 ** 10;

/** Held weakly, so that the garbage collector takes those that searches have stopped using. */
let idle: WeakRef<ArrayBufferLike>[] = [];

/**
 * The arrays of one search, each with a number for every text. Allocating them afresh for a large subject would
 * cost more than filling them, and would set off a full garbage collection every few searches.
 */
export class ScoreArrays {
  #taken: ArrayBufferLike[] = [];

  floats(length: number): Float32Array {
    return new Float32Array(this.#zeroed(4 * length), 0, length);
  }

  /** For another thread to fill. It is not cleared first, because clearing shared memory is slow. */
  sharedFloats(length: number): Float32Array {
    return new Float32Array(this.#take(4 * length, SharedArrayBuffer), 0, length);
  }

  integers(length: number): Int32Array {
    return new Int32Array(this.#zeroed(4 * length), 0, length);
  }

  shorts(length: number): Uint16Array {
    return new Uint16Array(this.#zeroed(2 * length), 0, length);
  }

  bytes(length: number): Uint8Array {
    return new Uint8Array(this.#zeroed(length), 0, length);
  }

  /** Hands the arrays on to later searches. None may be used afterwards. */
  release(): void {
    if (this.#taken.length === 0) return;
    idle = [...idle.filter((held) => held.deref()), ...this.#taken.map((buffer) => new WeakRef(buffer))];
    this.#taken = [];
  }

  #zeroed(bytes: number): ArrayBufferLike {
    return new Uint8Array(this.#take(bytes, ArrayBuffer)).fill(0).buffer;
  }

  #take(bytes: number, Kind: new (bytes: number) => ArrayBufferLike): ArrayBufferLike {
    if (bytes < STEP_BYTES) return new ArrayBuffer(bytes);
    const size = Math.ceil(bytes / STEP_BYTES) * STEP_BYTES;
    const at = idle.findLastIndex(
      (held) => held.deref() instanceof Kind && held.deref()?.byteLength === size,
    );
    const buffer = (at < 0 ? undefined : idle.splice(at, 1)[0]?.deref()) ?? new Kind(size);
    this.#taken.push(buffer);
    return buffer;
  }
}
