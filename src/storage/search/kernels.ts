import { Worker } from 'node:worker_threads';
import compiled from './kernels.json' with { type: 'json' };

/** What kernels.wat exports. Arrays are given by their offsets in `memory`. */
interface Kernels {
  memory: { buffer: ArrayBuffer };
  scan(
    table: number,
    width: number,
    rows: number,
    groups: number,
    scale: number,
    bias: number,
    out: number,
  ): void;
  leastDistance(query: number, width: number, rows: number, end: number, least: number): number;
}

// Node's type declarations leave WebAssembly out.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernels };
};

const program = new WebAssembly.Module(Buffer.from(compiled.base64, 'base64'));
const kernels = new WebAssembly.Instance(program).exports;
const heap = new Uint8Array(kernels.memory.buffer);

/** The scan compares this many vectors with one instruction, so they are stored in groups of this size. */
export const GROUP = 16;

/** A smaller scan takes less time than handing it to another thread. */
const FEWEST_BYTES_OFF_THREAD = 2 * 2 ** 20;

/** An idle thread ends, and lets go of the arrays that it was sent. */
const THREAD_IDLE_MS = 30_000;

interface Scan {
  rows: Uint8Array;
  width: number;
  table: Uint8Array;
  scale: number;
  bias: number;
  out: Float32Array;
}

/**
 * Fills `out` with the estimated cosine of a unit vector with each of the first binary vectors in `rows`, which are
 * laid out as kernels.wat describes. A large scan of shared arrays runs in another thread.
 */
export async function scanCosines(
  query: Float32Array,
  rows: Uint8Array,
  width: number,
  out: Float32Array,
): Promise<void> {
  const scan = { rows, width, out, ...lookUpTable(query, width) };
  const isShared = [rows, out].every(({ buffer }) => buffer instanceof SharedArrayBuffer);
  if (!isShared || out.length * width < FEWEST_BYTES_OFF_THREAD) return runScan(kernels, scan);
  thread ??= new ScanThread();
  await thread.run(scan);
}

/** For each four dimensions, the sum of the query's magnitudes where a vector's bits agree with its signs. */
function lookUpTable(query: Float32Array, width: number): Pick<Scan, 'table' | 'scale' | 'bias'> {
  const sums = new Float32Array(width * 32);
  let [largest, total] = [Number.MIN_VALUE, 0];
  for (let first = 0; first < query.length; first += 4) {
    let whole = 0;
    for (let bit = 0; bit < 4; bit++) {
      const value = query[first + bit] ?? 0;
      whole += Math.abs(value);
      for (let bits = 0; bits < 16; bits++) {
        const at = first * 4 + bits;
        if (((bits >> bit) & 1) === Number(value > 0)) sums[at] = (sums[at] as number) + Math.abs(value);
      }
    }
    largest = Math.max(largest, whole);
    total += whole;
  }
  const step = largest / Math.min(127, Math.floor(0xffff / (2 * width)));
  const table = new Uint8Array(sums.length);
  for (let at = 0; at < sums.length; at++) table[at] = Math.round((sums[at] as number) / step);
  // The dot product with the signs is twice the agreeing sum less the total. A unit vector's mean component
  // is sqrt(2 / (pi d)), so this factor turns that product into a cosine.
  const toCosine = Math.sqrt(Math.PI / (2 * query.length));
  return { table, scale: 2 * step * toCosine, bias: -total * toCosine };
}

/** Passes the rows through the kernel's memory in pieces. The thread runs its source, so it can't use outer names. */
function runScan({ memory, scan }: Kernels, { rows, width, table, scale, bias, out }: Scan): void {
  const heap = new Uint8Array(memory.buffer);
  const piece = 16 * Math.ceil(1_024 / width);
  const [outAt, rowsAt] = [table.length, table.length + 4 * piece];
  const scores = new Float32Array(memory.buffer, outAt, piece);
  heap.set(table);
  for (let first = 0; first < out.length; first += piece) {
    const count = Math.min(piece, out.length - first);
    heap.set(rows.subarray(first * width, (first + piece) * width), rowsAt);
    scan(0, width, rowsAt, Math.ceil(count / 16), scale, bias, outAt);
    out.set(scores.subarray(0, count), first);
  }
  // Cleared, so that no copy of a vector is left here once its text is erased.
  heap.fill(0, 0, rowsAt + piece * width);
}

/** Given as text, because a script's file would be lost when an application bundles the library. */
const THREAD_SOURCE = `
  const { parentPort, workerData } = require('node:worker_threads');
  const { exports: kernels } = new WebAssembly.Instance(workerData);
  const run = ${runScan};
  parentPort.on('message', (scan) => parentPort.postMessage(run(kernels, scan)));`;

let thread: ScanThread | undefined;

/** Runs scans in order of arrival. It keeps the process alive only while one is waiting. */
class ScanThread {
  readonly #worker = new Worker(THREAD_SOURCE, { eval: true, execArgv: [], workerData: program });
  readonly #waiting: { resolve(): void; reject(error: Error): void }[] = [];
  readonly #idle = setTimeout(() => this.#waiting.length === 0 && this.#end(), THREAD_IDLE_MS).unref();

  constructor() {
    this.#worker.on('message', () => {
      this.#waiting.shift()?.resolve();
      this.#idle.refresh();
      if (this.#waiting.length === 0) this.#worker.unref();
    });
    this.#worker.on('error', (error) => {
      this.#end();
      for (const { reject } of this.#waiting.splice(0)) reject(error);
    });
  }

  run(scan: Scan): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#worker.postMessage(scan);
      this.#worker.ref();
      this.#waiting.push({ resolve, reject });
    });
  }

  #end(): void {
    thread = undefined;
    clearTimeout(this.#idle);
    void this.#worker.terminate();
  }
}

/**
 * For each text, and within it for each binary vector in `queries`, the Hamming distance to the text's nearest vector.
 * It is capped at half the bits, which is the distance of unrelated vectors. `width` is a multiple of 16 bytes.
 */
export function leastDistances(queries: Uint8Array, texts: Uint8Array[], width: number): Int32Array {
  const [count, rowsAt] = [queries.length / width, queries.length];
  const distances = new Int32Array(texts.length * count).fill(4 * width);
  const room = heap.length - rowsAt - (heap.length % width);
  const { leastDistance } = kernels;
  let used = rowsAt;
  heap.set(queries);
  texts.forEach((rows, text) => {
    for (let start = 0; start < rows.length; start += room) {
      const piece = rows.length <= room ? rows : rows.subarray(start, start + room);
      const end = rowsAt + piece.length;
      heap.set(piece, rowsAt);
      used = Math.max(used, end);
      for (let query = 0, at = text * count; query < count; query++, at++)
        distances[at] = leastDistance(query * width, width, rowsAt, end, distances[at] as number);
    }
  });
  heap.fill(0, 0, used);
  return distances;
}
