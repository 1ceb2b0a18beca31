import { readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { defineConfig, type Plugin, type Rollup } from 'vite';

// Bundles the compiled command in place. A hook runs before every prompt, and Node takes several times longer
// to load its 600 small modules than the hook takes to search. The library stays as the compiler wrote it.

const FOLDER = resolve('dist/cli');

/** These, with all that they import, are what a hook loads. They make one file, and the rest is loaded on demand. */
const AT_START = [
  'cli/run.js',
  'cli/commands/hook.js',
  'engine/local/query.js',
  'storage/sqlite/sqlite-dialect.js',
];

/** The packages that every command loads, but for SQLite's native one. */
const INLINED = ['commander', 'kysely', 'lru-cache', 'picocolors', 'wink-porter2-stemmer', 'zod'];

/** A module that finds files beside itself goes on finding them from the bundle. */
const keepLocations: Plugin = {
  name: 'keep-locations',
  resolveImportMeta(property, { chunkId, moduleId }) {
    const original = relative(dirname(resolve(FOLDER, chunkId)), moduleId).replaceAll('\\', '/');
    return property === 'url' ? `new URL(${JSON.stringify(original)}, module.meta.url).href` : null;
  },
};

const includeLicences: Plugin = {
  name: 'include-licences',
  generateBundle() {
    for (const name of INLINED)
      this.emitFile({
        type: 'asset',
        fileName: `chunks/LICENSE.${name}`,
        source: readFileSync(`node_modules/${name}/LICENSE`),
      });
  },
};

/** Makes each chunk a function of `System`, and puts src/cli/launcher.ts, which runs them, in the place of main.js. */
const addLauncher: Plugin = {
  name: 'add-launcher',
  generateBundle(_options, bundle) {
    let launcher = readFileSync(`${FOLDER}/launcher.js`, 'utf8');
    for (const chunk of Object.values(bundle)) {
      if (chunk.type !== 'chunk') continue;
      chunk.code = `(System)=>${chunk.code.replace(/^#!.*\n/, '')}`;
      if (chunk.isEntry) launcher = launcher.replace("'./main.js'", `'./${chunk.fileName}'`);
    }
    this.emitFile({ type: 'asset', fileName: 'main.js', source: launcher });
  },
};

const output: Rollup.OutputOptions = {
  hoistTransitiveImports: false,
  format: 'system',
  // V8 tells a stale code cache only by the length of its source, so a changed chunk needs a new name.
  entryFileNames: 'chunks/[name]-[hash].js',
  chunkFileNames: 'chunks/[name]-[hash].js',
  manualChunks: { start: AT_START.map((path) => resolve('dist', path)) },
};

export default defineConfig({
  logLevel: 'error',
  plugins: [keepLocations, includeLicences, addLauncher],
  ssr: { noExternal: INLINED },
  // Names are kept, so that a stack trace can still be read.
  esbuild: { minifyIdentifiers: false },
  build: {
    ssr: `${FOLDER}/main.js`,
    outDir: FOLDER,
    emptyOutDir: false,
    target: 'node20',
    minify: 'esbuild',
    ssrEmitAssets: true,
    rollupOptions: { output },
  },
});
