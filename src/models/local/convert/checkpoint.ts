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
  F16: (bytes) => Float32Array.from(new Uint16Array(bytes), halfToFloat),
  BF16: (bytes) => new Float32Array(Uint32Array.from(new Uint16Array(bytes), (bits) => bits << 16).buffer),
};

export interface Tensors {
  readonly names: string[];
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
    .replace(/^(bert|distilbert|roberta)\./, '')
    .replace(/\.gamma$/, '.weight')
    .replace(/\.beta$/, '.bias');
}

function halfToFloat(bits: number): number {
  const exponent = (bits >> 10) & 0x1f;
  const fraction = (bits & 0x3ff) / 1024;
  const size = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  return bits & 0x8000 ? -size : size;
}
