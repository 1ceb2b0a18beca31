import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { architectureOf } from './architectures.js';
import { Checkpoint, quantizeMatrix } from './checkpoint.js';

const folder = mkdtempSync(join(tmpdir(), 'sediment-checkpoint-'));
const path = join(folder, 'model.safetensors');
afterAll(() => rmSync(folder, { recursive: true }));

function readBack(dtype: string, data: Uint16Array | Float32Array, claimedBytes = data.byteLength) {
  const entry = { dtype, shape: [data.length], data_offsets: [0, claimedBytes] };
  const header = Buffer.from(JSON.stringify({ 'bert.norm.gamma': entry }));
  const length = new Uint8Array(BigUint64Array.of(BigInt(header.length)).buffer);
  writeFileSync(path, Buffer.concat([length, header, new Uint8Array(data.buffer)]));
  const checkpoint = new Checkpoint(path);
  try {
    return [...checkpoint.read('norm.weight').values];
  } finally {
    checkpoint.close();
  }
}

test.each([
  ['F32', Float32Array.of(1, -2.5, 0)],
  ['F16', Uint16Array.of(0x3c00, 0xc100, 0)],
  ['BF16', Uint16Array.of(0x3f80, 0xc020, 0)],
])('%s tensors are read, under their plain names', (dtype, data) => {
  expect(readBack(dtype, data)).toEqual([1, -2.5, 0]);
});

test('a file that is cut short, or is only a Git LFS pointer, is refused by name', () => {
  expect(() => readBack('F32', Float32Array.of(1), 400)).toThrow(`${path} is cut short`);
  writeFileSync(path, 'version https://git-lfs.github.com/spec/v1\n');
  expect(() => new Checkpoint(path)).toThrow(`${path} is not a safetensors file`);
});

test('other architectures are refused', () => {
  expect(() => architectureOf('acme/x', { model_type: 'mpnet' })).toThrow('"acme/x" is of type "mpnet"');
});

test('quantized weights fit in seven bits and are within half a step of the original', () => {
  const matrices = fc.float32Array({ minLength: 12, maxLength: 12, min: -8, max: 8, noNaN: true });
  fc.assert(
    fc.property(matrices, (source) => {
      const { values, scales } = quantizeMatrix({ shape: [3, 4], values: source });
      for (const [index, original] of source.entries()) {
        const [output, input] = [Math.floor(index / 4), index % 4];
        const [level, scale] = [values[input * 3 + output] as number, scales[output] as number];
        expect(Math.abs(level)).toBeLessThan(64);
        expect(Math.abs(level * scale - original)).toBeLessThanOrEqual(scale / 2 + 1e-6);
      }
    }),
    { seed: 1 },
  );
});
