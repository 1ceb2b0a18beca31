import { SedimentError } from '../../../memory/errors.js';
import type { Tensors, Weights } from './checkpoint.js';

/**
 * A base with an adapter merged in, so that it runs as fast as the base. An adapter's tensor takes the place of
 * the base's of that name, and `NAME.up` times `NAME.down` is added to `NAME`.
 */
export function withAdapter(base: Tensors, adapter: Tensors): Tensors {
  return {
    names: [...base.names, ...adapter.names],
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
