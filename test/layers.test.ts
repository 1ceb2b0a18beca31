import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, it } from 'vitest';

/** From the bottom up. A file may import from its own folder and from those before it. */
const LAYERS = [
  'version',
  'memory',
  'english',
  'storage',
  'ledger',
  'models',
  'engine',
  'operations',
  'workspace',
  'recall',
  'consolidate',
  'formats',
  'sessions',
  'store',
  'index',
  'integrations',
  'mcp',
  'http',
  'cli',
];

const layerOf = (path) => LAYERS.indexOf(path.split(/[/.]/)[0]);
const files = readdirSync('src', { recursive: true })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.ts') && !path.endsWith('.test.ts'));

it('places every source file in a layer', () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
});

it('has imports point one way', () => {
  const upward = files.flatMap((file) =>
    [...readFileSync(`src/${file}`, 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)]
      .map(([, specifier]) => posix.join(posix.dirname(file), specifier))
      .filter((target) => layerOf(target) > layerOf(file))
      .map((target) => `${file} imports ${target}`),
  );
  expect(upward).toEqual([]);
});
