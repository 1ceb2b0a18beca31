import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { SedimentError } from '../../../memory/errors.js';

export interface Weights {
  shape: number[];
  values: Float32Array;
}

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

const MAX_HEADER_BYTES = 10_000_000;

const DECODERS: Record<string, (bytes: ArrayBuffer) => Float32Array> = {
  F32: (bytes) => new Float32Array(bytes),
  F16: (bytes) => halvesToFloats(new Uint16Array(bytes)),
  BF16: (bytes) => new Float32Array(Uint32Array.from(new Uint16Array(bytes), (bits) => bits << 16).buffer),
};

export interface Tensors {
  has(name: string): boolean;
  read(name: string): Weights;
}

/** A safetensors file, read one tensor at a time. */
export class Checkpoint implements Tensors {
  readonly #file: number;
  readonly #entries = new Map<string, Entry>();
  #dataStart = 0;

  constructor(readonly path: string) {
    this.#file = openSync(path, 'r');
    try {
      this.#readHeader();
    } catch (cause) {
      this.close();
      throw new SedimentError('invalid_input', `${path} is not a safetensors file.`, { cause });
    }
  }

  get names(): string[] {
    return [...this.#entries.keys()];
  }

  has(name: string): boolean {
    return this.#entries.has(name);
  }

  read(name: string): Weights {
    const entry = this.#entries.get(name);
    if (!entry) throw this.#fault(`has no tensor ${name}`);
    const decode = DECODERS[entry.dtype];
    if (!decode) throw this.#fault(`holds ${name} as ${entry.dtype}, which is not supported`);
    const [start, end] = entry.data_offsets;
    return { shape: entry.shape, values: decode(this.#bytes(this.#dataStart + start, end - start)) };
  }

  close(): void {
    closeSync(this.#file);
  }

  #readHeader(): void {
    const length = Number(Buffer.from(this.#bytes(0, 8)).readBigUInt64LE());
    if (length > MAX_HEADER_BYTES) throw this.#fault('has an oversized header');
    const header: Record<string, Entry> = JSON.parse(Buffer.from(this.#bytes(8, length)).toString());
    this.#dataStart = 8 + length;
    for (const [name, entry] of Object.entries(header)) this.#entries.set(plainName(name), entry);
  }

  #bytes(position: number, length: number): ArrayBuffer {
    if (position + length > fstatSync(this.#file).size) throw this.#fault('is cut short');
    const bytes = new Uint8Array(length);
    readSync(this.#file, bytes, 0, length, position);
    return bytes.buffer;
  }

  #fault(problem: string): SedimentError {
    return new SedimentError('invalid_input', `${this.path} ${problem}.`);
  }
}

/** Checkpoints with a head prefix their encoder's tensors, and old ones have other names for layer norms. */
function plainName(name: string): string {
  return name
    .replace(/^(bert|deberta|distilbert|roberta)\./, '')
    .replace(/\.gamma$/, '.weight')
    .replace(/\.beta$/, '.bias');
}

/** The value of each 16-bit pattern. A vocabulary has tens of millions of them to decode. */
const HALVES = Float32Array.from({ length: 1 << 16 }, (_, bits) => halfToFloat(bits));

function halvesToFloats(halves: Uint16Array): Float32Array {
  const floats = new Float32Array(halves.length);
  for (let index = 0; index < halves.length; index++)
    floats[index] = HALVES[halves[index] as number] as number;
  return floats;
}

function halfToFloat(bits: number): number {
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 1024;
  const size = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  return bits & 0x8000 ? -size : size;
}

/**
 * A base with an adapter merged in, so that it runs as fast as the base. An adapter's tensor takes the place of
 * the base's of that name, and `NAME.up` times `NAME.down` is added to `NAME`.
 */
export function withAdapter(base: Tensors, adapter: Tensors): Tensors {
  return {
    has: (name) => adapter.has(name) || base.has(name),
    read(name) {
      if (adapter.has(name)) return adapter.read(name);
      const weights = base.read(name);
      if (adapter.has(`${name}.up`))
        addProduct(weights, adapter.read(`${name}.up`), adapter.read(`${name}.down`));
      return weights;
    },
  };
}

function addProduct({ values, shape }: Weights, up: Weights, down: Weights): void {
  const [[rows = 0, rank = 0], [, width = 0]] = [up.shape, down.shape];
  if (shape[0] !== rows || shape[1] !== width)
    throw new SedimentError('invalid_input', 'This is not the base that the adapter was trained on.');
  for (let row = 0; row < rows; row++) {
    const target = values.subarray(row * width, (row + 1) * width);
    for (let inner = 0; inner < rank; inner++) {
      const factor = up.values[row * rank + inner] as number;
      const source = down.values.subarray(inner * width, (inner + 1) * width);
      for (let column = 0; column < width; column++)
        target[column] = (target[column] as number) + factor * (source[column] as number);
    }
  }
}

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
