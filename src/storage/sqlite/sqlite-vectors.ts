import { sql } from 'kysely';
import { asBuffer } from '../search/block.js';
import type { VectorColumn } from '../search/vector-column.js';

/** A vector is a blob of one byte a dimension, compared in this process. */
export const sqliteVectors: VectorColumn = {
  encode: asBuffer,
  compare: async (_database, query) => ({
    selection: sql.ref('vector'),
    reusable: true,
    cosine: (selected) => {
      const { buffer, byteOffset, length } = selected as Buffer;
      const vector = new Int8Array(buffer, byteOffset, length);
      let product = 0;
      let squares = 0;
      for (let dimension = 0; dimension < length; dimension++) {
        const value = vector[dimension] as number;
        product += value * (query[dimension] as number);
        squares += value * value;
      }
      return squares === 0 ? 0 : product / Math.sqrt(squares);
    },
  }),
};
