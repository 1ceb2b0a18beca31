import type { Embedding } from '../../encoder-interfaces.js';
import type { LoadedModel } from './load-model.js';

export async function embedText(
  model: LoadedModel,
  text: string,
  purpose: 'query' | 'document',
): Promise<Embedding> {
  const { tokenizer, maxTokens, prefixes, pooling } = model;
  const room = maxTokens - tokenizer.overhead;
  const prefix = tokenizer.split(prefixes[purpose].trimEnd(), room);
  const pieces = tokenizer.split(text, room - prefix.length);
  const sequence = tokenizer.frame([...prefix, ...pieces]);
  const states = (await model.run(sequence))('last_hidden_state');

  const width = states.length / sequence.ids.length;
  const start = (sequence.offset + prefix.length) * width;
  return {
    vector: unitSum(pooling === 'first' ? states.subarray(0, width) : states, width),
    tokens: { pieces, signs: signBits(states.subarray(start, start + pieces.length * width), width) },
  };
}

function unitSum(rows: Float32Array, width: number): Float32Array {
  const sum = new Float32Array(width);
  for (let row = 0; row < rows.length; row += width) {
    for (let column = 0; column < width; column++)
      sum[column] = (sum[column] as number) + (rows[row + column] as number);
  }
  const length = Math.hypot(...sum) || 1;
  return sum.map((value) => value / length);
}

function signBits(rows: Float32Array, width: number): Uint8Array {
  const bytesPerRow = Math.ceil(width / 8);
  const signs = new Uint8Array((rows.length / width) * bytesPerRow);
  for (let row = 0, byte = 0; row < rows.length; row += width) {
    for (let column = 0; column < width; column += 8) {
      let bits = 0;
      for (let bit = 0; bit < 8 && column + bit < width; bit++)
        bits |= +((rows[row + column + bit] as number) > 0) << bit;
      signs[byte++] = bits;
    }
  }
  return signs;
}
