import { GROUP, scanCosines } from './kernels.js';
import type { ScoreArrays } from './score-arrays.js';

/** How much room is added when an array is full. */
const GROWTH = 1.5;

export interface Closeness {
  /** For each entry, the estimated cosine of its closest passage. NaN where it has no vector. */
  cosines: Float32Array;
  /** Which of its passages that is. */
  parts: Uint16Array;
}

/** The binary vectors that one embedder gave the passages of an index's entries. */
export class BinaryVectors {
  /** An entry's first passage is in the row with its index. Most texts have no other, so a scan needs no look-up. */
  readonly #first: Rows;
  readonly #later: Rows;
  /** For each row of `#later`, whose passage it is. Undefined once it is free. */
  readonly #owners: ({ index: number; part: number } | undefined)[] = [];
  readonly #laterRows = new Map<number, number[]>();
  readonly #free: number[] = [];
  #present: Uint8Array = new Uint8Array();

  /** How many entries have vectors. */
  count = 0;

  constructor(readonly width: number) {
    this.#first = new Rows(width);
    this.#later = new Rows(width);
  }

  get bytes(): number {
    return (
      this.#first.bytes.length + this.#later.bytes.length + this.#present.length + 80 * this.#owners.length
    );
  }

  /** Adds an entry's passages, given one after another. */
  add(index: number, passages: Uint8Array): void {
    this.#present = withRoom(this.#present, index + 1);
    this.#present[index] = 1;
    this.count++;
    this.#first.set(index, passages, 0);
    const rows: number[] = [];
    for (let part = 1; part * this.width < passages.length; part++) {
      const row = this.#free.pop() ?? this.#owners.length;
      this.#owners[row] = { index, part };
      this.#later.set(row, passages, part * this.width);
      rows.push(row);
    }
    if (rows.length > 0) this.#laterRows.set(index, rows);
  }

  /** Overwrites an entry's vectors with zeros. */
  remove(index: number): void {
    if (!this.#present[index]) return;
    this.count--;
    this.#present[index] = 0;
    this.#first.clear(index);
    const rows = this.#laterRows.get(index) ?? [];
    for (const row of rows) {
      this.#later.clear(row);
      this.#owners[row] = undefined;
      this.#free.push(row);
    }
    this.#laterRows.delete(index);
  }

  get(index: number, part: number): Uint8Array | undefined {
    if (!this.#present[index]) return undefined;
    const row = this.#laterRows.get(index)?.[part - 1];
    return row === undefined ? this.#first.get(index) : this.#later.get(row);
  }

  /** Compares a unit vector with every passage of the entries that `wanted` marks. */
  async closeness(query: Float32Array, wanted: Uint8Array, arrays: ScoreArrays): Promise<Closeness> {
    const [cosines, parts] = [arrays.floats(wanted.length), arrays.shorts(wanted.length)];
    const later = arrays.floats(this.#owners.length);
    // What is added while another thread scans has no score, so it counts as absent.
    const present = arrays.bytes(wanted.length);
    present.set(this.#present.subarray(0, wanted.length));
    await Promise.all([this.#first.scan(query, cosines), this.#later.scan(query, later)]);

    hideUnless(cosines, wanted, present);
    for (let row = 0; row < later.length; row++) {
      const owner = this.#owners[row];
      if (!owner || !((later[row] as number) > (cosines[owner.index] as number))) continue;
      cosines[owner.index] = later[row] as number;
      parts[owner.index] = owner.part;
    }
    return { cosines, parts };
  }
}

function hideUnless(cosines: Float32Array, wanted: Uint8Array, present: Uint8Array): void {
  for (let index = 0; index < cosines.length; index++) {
    if (!((wanted[index] as number) & (present[index] as number))) cosines[index] = Number.NaN;
  }
}

/** Vectors of `width` bytes, in the transposed groups that the scan reads. */
class Rows {
  bytes: Uint8Array = new Uint8Array();

  constructor(readonly width: number) {}

  set(row: number, source: Uint8Array, from: number): void {
    this.bytes = withRoom(this.bytes, (row - (row % GROUP) + GROUP) * this.width);
    const { bytes, width } = this;
    const start = this.#startOf(row);
    for (let byte = 0; byte < width; byte++) bytes[start + byte * GROUP] = source[from + byte] as number;
  }

  clear(row: number): void {
    this.set(row, new Uint8Array(this.width), 0);
  }

  get(row: number): Uint8Array {
    const vector = new Uint8Array(this.width);
    const start = this.#startOf(row);
    for (let byte = 0; byte < vector.length; byte++)
      vector[byte] = this.bytes[start + byte * GROUP] as number;
    return vector;
  }

  async scan(query: Float32Array, out: Float32Array): Promise<void> {
    if (out.length > 0) await scanCosines(query, this.bytes, this.width, out);
  }

  #startOf(row: number): number {
    return (row - (row % GROUP)) * this.width + (row % GROUP);
  }
}

/** The array, or a longer copy of it. Long ones are shared, so that another thread can read them. */
export function withRoom(bytes: Uint8Array, length: number): Uint8Array {
  if (length <= bytes.length) return bytes;
  const size = Math.max(length, Math.ceil(bytes.length * GROWTH));
  const grown = new Uint8Array(size < 2 ** 20 ? new ArrayBuffer(size) : new SharedArrayBuffer(size));
  grown.set(bytes);
  return grown;
}
