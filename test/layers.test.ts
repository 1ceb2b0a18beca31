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
const sourcesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => /(?<!\.test)\.[jt]s$/.test(path) && !path.includes('node_modules/'));
const files = sourcesIn('src');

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

it("imports an engine's modules only where engines are declared and composed", () => {
  const reachingIn = imports.filter(
    ({ file, target }) => target.startsWith('engine/') && !/^(engine|operations)\//.test(file),
  );
  expect([...new Set(reachingIn.map(({ file, target }) => `${file} ${target}`))].sort()).toEqual([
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

it('neither imports nor names a benchmark', () => {
  expect(imports.filter(({ target }) => target.startsWith('../bench/'))).toEqual([]);
  expect(filesWith(/locomo|longmemeval|memoryagentbench|\b(beam|dnli|memora|msc)\b/i)).toEqual([]);
});

const IMPORT_FROM_SRC = /(?:from |import\()'[./]+(?:src|dist)\/([^']+)'/g;
const ENTRY_POINTS = [
  'index.js',
  'operations/index.js',
  'http/client/index.js',
  'integrations/ai-sdk/index.js',
];

/** Pure functions for grouping, counting tokens and unescaping text, which any benchmark may borrow. */
const UTILITIES = ['memory/collections.js', 'memory/text/tokens.js', 'models/language/prompt-text.js'];

/** The only files in bench/ that import anything else from src/, and why each must. */
const USES_INTERNALS = {
  'answers/caching-reader.ts': "caches the default reader's output",
  'coding.ts': "holds the worker's lock, so that consolidation happens at a known time",
  'erasure.ts': 'copies rows to build a large store',
  'extraction.ts': 'recognises the notice of a fallback to the local engine',
  'faults/run.ts': 'expires leases instead of waiting for them',
  'fit-*.ts': 'fit weights, so they read the signals behind a score',
  'scale/copy-subject.ts': 'copies rows to build a large store, and reads its size',
  'shared/caching-embedder.ts': 'opens the default embedder to share it with peers, and caches its output',
  'speed/multiply.ts': 'copies rows and index blocks to build a large store',
};

it('has benchmarks that call the public library, apart from the listed files', () => {
  const importsOf = (file) =>
    [...readFileSync(`bench/${file}`, 'utf8').matchAll(IMPORT_FROM_SRC)].map(([, target]) => target);
  const isInternal = (target) => !ENTRY_POINTS.includes(target) && !UTILITIES.includes(target);
  const found = sourcesIn('bench')
    .filter((file) => importsOf(file).some(isInternal))
    .map((file) => file.replace(/^fit-\w+/, 'fit-*'));
  expect(new Set(found)).toEqual(new Set(Object.keys(USES_INTERNALS)));
});

it('has examples that import only the public package', () => {
  const examples = readdirSync('examples').filter((name) => name.endsWith('.ts'));
  expect(examples).not.toEqual([]);
  expect(examples.filter((name) => /'\.\.\//.test(readFileSync(`examples/${name}`, 'utf8')))).toEqual([]);
});
