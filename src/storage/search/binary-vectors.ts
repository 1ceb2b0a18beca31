import { GROUP, scanCosines } from './kernels.js';
import type { ScoreArrays } from './score-arrays.js';

/** The bytes in a binary vector. It is read 32 bits at a time, so it is padded to a multiple of that. */
export function binaryWidth(dimensions: number): number {
  return 4 * Math.ceil(dimensions / 32);
}

export function asIntegers(bytes: Uint8Array): Int32Array {
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  return new Int32Array(aligned.buffer, aligned.byteOffset, aligned.length >> 2);
}

/** One bit for each dimension, set where the value is positive. */
export function binarize(vector: Float32Array): Uint8Array {
  const signs = new Uint8Array(binaryWidth(vector.length));
  vector.forEach((value, dimension) => {
    if (value > 0) signs[dimension >> 3] = (signs[dimension >> 3] as number) | (1 << (dimension & 7));
  });
  return signs;
}

/** The number of bits that are set in four 32-bit integers. */
function bitCount(first: number, second: number, third: number, fourth: number): number {
  const bytes = byByte(byNibble(first) + byNibble(second)) + byByte(byNibble(third) + byNibble(fourth));
  return Math.imul(bytes, 0x01010101) >>> 24;
}

function byNibble(integer: number): number {
  const pairs = (integer - ((integer >>> 1) & 0x55555555)) | 0;
  return (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
}

function byByte(nibbles: number): number {
  return (nibbles & 0x0f0f0f0f) + ((nibbles >>> 4) & 0x0f0f0f0f);
}

/** How alike two binary vectors are: 1 when they are the same, and near 0 when they are unrelated. */
export function agreement(first: Uint8Array, second: Uint8Array): number {
  const differing = (byte: number): number => (first[byte] as number) ^ (second[byte] as number);
  let differences = 0;
  for (let byte = 0; byte < first.length; byte += 4) {
    differences += bitCount(differing(byte), differing(byte + 1), differing(byte + 2), differing(byte + 3));
  }
  return 1 - differences / (first.length * 4);
}

/** A byte for each dimension, scaled to use the whole range. Cosines move by about 0.001. */
export function quantize(vector: Float32Array): Int8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);
  return new Int8Array(vector.length).map((_, at) => Math.round(((vector[at] as number) / largest) * 127));
}

/** A unit vector's components become integers of this scale. Eight of them together still fit 16 bits. */
const UNIT = 8_192;

/**
 * Estimates a unit vector's cosine with binary vectors. The unit vector is not binarised itself. What
 * each of a byte's 256 values adds is worked out once, so a comparison is one look-up a byte.
 */
export class CosineEstimator {
  readonly #table: Int16Array;
  readonly #scale: number;

  constructor(vector: Float32Array) {
    // The mean size of a unit vector's component is sqrt(2 / (pi d)); dividing by d times it undoes the rounding.
    this.#scale = Math.sqrt(Math.PI / (2 * vector.length)) / UNIT;
    const values = new Int16Array(binaryWidth(vector.length) * 8);
    values.set(vector.map((value) => Math.round(value * UNIT)));
    const table = new Int16Array(values.length * 32);
    for (let first = 0, row = 0; first < values.length; first += 8, row += 256) {
      table[row] = -values.subarray(first, first + 8).reduce((sum, value) => sum + value);
      for (let bits = 1; bits < 256; bits++) {
        const lowest = 31 - Math.clz32(bits & -bits);
        table[row + bits] =
          (table[row + (bits & (bits - 1))] as number) + 2 * (values[first + lowest] as number);
      }
    }
    this.#table = table;
  }

  /** The estimate for one of some binary vectors that are stored one after another. */
  estimate(signs: Int32Array, row: number): number {
    const table = this.#table;
    let sum = 0;
    for (let at = row * (table.length >> 10), start = 0; start < table.length; at++, start += 1024) {
      const bits = signs[at] as number;
      const low =
        (table[start + (bits & 255)] as number) + (table[start + 256 + ((bits >>> 8) & 255)] as number);
      const high =
        (table[start + 512 + ((bits >>> 16) & 255)] as number) +
        (table[start + 768 + (bits >>> 24)] as number);
      sum = (sum + low + high) | 0;
    }
    return sum * this.#scale;
  }
}

/** How much room is added when an array is full. */
const GROWTH = 1.5;

export interface CosineEstimates {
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
  async estimateCosines(
    query: Float32Array,
    wanted: Uint8Array,
    arrays: ScoreArrays,
  ): Promise<CosineEstimates> {
    const [cosines, parts] = [arrays.sharedFloats(wanted.length), arrays.shorts(wanted.length)];
    const later = arrays.sharedFloats(this.#owners.length);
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

/** Vectors of `width` bytes, in the transposed groups that the scan reads. Many are shared with the scan's thread. */
class Rows {
  bytes: Uint8Array = new Uint8Array();

  constructor(readonly width: number) {}

  set(row: number, source: Uint8Array, from: number): void {
    this.bytes = withRoom(this.bytes, (row - (row % GROUP) + GROUP) * this.width, SharedArrayBuffer);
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

/** The array, or a longer copy of it. A copy of a megabyte or more is in a buffer of the kind `Large`. */
export function withRoom(
  bytes: Uint8Array,
  length: number,
  Large: new (bytes: number) => ArrayBufferLike = ArrayBuffer,
): Uint8Array {
  if (length <= bytes.length) return bytes;
  const size = Math.max(length, Math.ceil(bytes.length * GROWTH));
  const grown = new Uint8Array(size < 2 ** 20 ? new ArrayBuffer(size) : new Large(size));
  grown.set(bytes);
  return grown;
}
