/** Rows of signs are read 32 bits at a time, so they are padded to that. */
export function signBytes(dimensions: number): number {
  return 4 * Math.ceil(dimensions / 32);
}

export function asIntegers(bytes: Uint8Array): Int32Array {
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  return new Int32Array(aligned.buffer, aligned.byteOffset, aligned.length >> 2);
}

/** One bit for each dimension, set where the value is positive. */
export function signsOf(vector: Float32Array): Uint8Array {
  const signs = new Uint8Array(signBytes(vector.length));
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

/** How alike two rows of signs are: 1 when they are the same, and near 0 when they are unrelated. */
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
  return Int8Array.from(vector, (value) => Math.round((value / largest) * 127));
}

/** A unit vector's components become integers of this scale. Eight of them together still fit 16 bits. */
const UNIT = 8_192;

/**
 * Estimates a unit vector's cosine with vectors of which only the signs are known. It keeps its own precision:
 * what each of a byte's 256 values adds is worked out once, so a comparison is one look-up a byte.
 */
export class CosineEstimator {
  readonly #table: Int16Array;
  readonly #scale: number;

  constructor(vector: Float32Array) {
    // The mean size of a unit vector's component is sqrt(2 / (pi d)); dividing by d times it undoes the rounding.
    this.#scale = Math.sqrt(Math.PI / (2 * vector.length)) / UNIT;
    const values = new Int16Array(signBytes(vector.length) * 8);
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

  /** The estimate for the row that is `row` places into some rows of signs. */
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
