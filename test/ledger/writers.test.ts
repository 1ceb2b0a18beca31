import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';

it('leaves the writing of tables to the ledger and the storage beneath it', () => {
  const writers = readdirSync('src', { recursive: true })
    .filter((path) => path.endsWith('.ts') && !path.endsWith('.test.ts'))
    .filter((path) =>
      /\.(?:insertInto|updateTable|deleteFrom)\(/.test(readFileSync(join('src', path), 'utf8')),
    );
  expect(new Set(writers.map((path) => path.split(/[\\/]/)[0]))).toEqual(new Set(['ledger', 'storage']));
});
