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

// A workspace holds an engine, whose roles take a workspace.
const layerOf = (path) => LAYERS.indexOf(path.split(/[/.]/)[0].replace('roles', 'workspace'));
const files = readdirSync('src', { recursive: true })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.ts') && !path.endsWith('.test.ts'));

it('places every source file in a layer', () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
});

const imports = files.flatMap((file) =>
  [...readFileSync(`src/${file}`, 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)].map(
    ([, specifier]) => ({
      file,
      target: posix.join(posix.dirname(file), specifier),
    }),
  ),
);

it('has imports point one way', () => {
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(({ file, target }) => layerOf(target) > layerOf(file))).toEqual([]);
});

it("keeps an engine's insides to itself", () => {
  const reachingIn = imports.filter(
    ({ file, target }) => target.startsWith('engine/') && !/^(engine|operations)\//.test(file),
  );
  expect([...new Set(reachingIn.map(({ file, target }) => `${file} ${target}`))].sort()).toEqual([
    'roles.ts engine/abstention.js',
    'roles.ts engine/operations.js',
    'store/compose-engine.ts engine/open-backend.js',
    'store/model-engines.ts engine/open-backend.js',
    'store/store-options.ts engine/open-backend.js',
  ]);
});

it('asks which kind of engine there is only where one is composed', () => {
  const asking = files.filter((file) =>
    /\b(?:engine|backend)\.(?:kind|name)\s*[!=]==\s*'/.test(readFileSync(`src/${file}`, 'utf8')),
  );
  expect(asking).toEqual(['store/compose-engine.ts']);
});

const isDoor = (file) => /^(cli|http|mcp|integrations)\//.test(file);
const codeOf = (file) => readFileSync(`src/${file}`, 'utf8').replace(/^\s*(\/\/|\/?\*).*/gm, '');
const filesWith = (pattern) => files.filter((file) => pattern.test(codeOf(file)));

it('writes to tables only from the ledger and storage', () => {
  const writers = filesWith(/\.(insertInto|updateTable|deleteFrom)\(/).map((file) => file.split('/')[0]);
  expect(new Set(writers)).toEqual(new Set(['ledger', 'storage']));
});

it('lets a door use the ledger only for keys, the feed, the list of subjects and the queue', () => {
  const used = imports.filter(({ file, target }) => isDoor(file) && target.startsWith('ledger/'));
  expect(new Set(used.map(({ target }) => target))).toEqual(
    new Set(['ledger/access.js', 'ledger/feed.js', 'ledger/listings.js', 'ledger/work/lease.js']),
  );
});

it('has no code that imports or names a benchmark', () => {
  expect(imports.filter(({ target }) => target.startsWith('../bench/'))).toEqual([]);
  expect(filesWith(/locomo|longmemeval|memoryagentbench|\b(beam|dnli|memora|msc)\b/i)).toEqual([]);
});

it('has examples that import only the public package', () => {
  const examples = readdirSync('examples').filter((name) => name.endsWith('.ts'));
  expect(examples).not.toEqual([]);
  expect(examples.filter((name) => /'\.\.\//.test(readFileSync(`examples/${name}`, 'utf8')))).toEqual([]);
});
