/** One bit for each dimension, set where the value is positive. */
export function signsOf(vector: Float32Array): Uint8Array {
  const signs = new Uint8Array(Math.ceil(vector.length / 8));
  vector.forEach((value, dimension) => {
    if (value > 0) signs[dimension >> 3] = (signs[dimension >> 3] as number) | (1 << (dimension & 7));
  });
  return signs;
}

/** The number of bits that are set in a 32-bit integer. */
export function bitCount(integer: number): number {
  const pairs = integer - ((integer >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** How alike two rows of signs are: 1 when they are the same, and near 0 when they are unrelated. */
export function agreement(first: Uint8Array, second: Uint8Array): number {
  let differences = 0;
  for (let byte = 0; byte < first.length; byte++) {
    differences += bitCount((first[byte] as number) ^ (second[byte] as number));
  }
  return 1 - differences / (first.length * 4);
}

/** A byte for each dimension, scaled to use the whole range. Cosines move by about 0.001. */
export function quantize(vector: Float32Array): Int8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);
  return Int8Array.from(vector, (value) => Math.round((value / largest) * 127));
}

/**
 * Estimates the cosine of `query` with a vector of which only the signs are known. The query keeps its
 * precision: what each of a byte's 256 values adds is worked out once, so a comparison is one look-up a byte.
 */
export function cosineEstimator(query: Float32Array): (signs: Uint8Array, passage: number) => number {
  const width = Math.ceil(query.length / 8);
  // The mean size of a unit vector's component is sqrt(2 / (pi d)); dividing by d times it undoes the rounding.
  const scale = Math.sqrt(Math.PI / (2 * query.length));
  const table = new Float32Array(width * 256);
  for (let byte = 0; byte < width; byte++) {
    const row = table.subarray(byte * 256, (byte + 1) * 256);
    const values = query.subarray(byte * 8, byte * 8 + 8);
    row[0] = -scale * values.reduce((sum, value) => sum + value, 0);
    for (let bits = 1; bits < 256; bits++) {
      const lowest = 31 - Math.clz32(bits & -bits);
      row[bits] = (row[bits & (bits - 1)] as number) + 2 * scale * (values[lowest] ?? 0);
    }
  }
  return (signs, passage) => {
    let sum = 0;
    for (let byte = 0, at = passage * width; byte < width; byte++, at++) {
      sum += table[(byte << 8) | (signs[at] as number)] as number;
    }
    return sum;
  };
}
