import type { Weights } from './checkpoint.js';

/** Seven bits, because AVX2 adds pairs of products in 16 bits, where eight-bit weights can saturate. */
const MATRIX_LEVELS = 63;
/** A table is only looked up, never multiplied. */
const TABLE_LEVELS = 127;

interface Quantized {
  values: Int8Array;
  shape: [number, number];
  scales: Float32Array;
}

/** Rounds each row to small integers, with a scale of its own. */
export function quantizeTable(weights: Weights, levels = TABLE_LEVELS): Quantized {
  const [rows = 0, width = 0] = weights.shape;
  const values = new Int8Array(rows * width);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    const source = weights.values.subarray(row * width, (row + 1) * width);
    let largest = 0;
    for (let column = 0; column < width; column++)
      largest = Math.max(largest, Math.abs(source[column] as number));
    const scale = largest / levels || 1;
    scales[row] = scale;
    for (let column = 0; column < width; column++) {
      values[row * width + column] = Math.round((source[column] as number) / scale);
    }
  }
  return { values, shape: [rows, width], scales };
}

/** A checkpoint has a row for each output, and the runtime wants a column. */
export function quantizeMatrix(weights: Weights): Quantized {
  const { values, shape, scales } = quantizeTable(weights, MATRIX_LEVELS);
  const [outputs, inputs] = shape;
  const transposed = new Int8Array(values.length);
  for (let output = 0; output < outputs; output++) {
    for (let input = 0; input < inputs; input++) {
      transposed[input * outputs + output] = values[output * inputs + input] as number;
    }
  }
  return { values: transposed, shape: [inputs, outputs], scales };
}
