#!/usr/bin/env node
// The entry point of the bundled command, which the build puts in the place of main.js.
//
// A hook runs before every prompt, and would spend more time compiling than searching. Node's own compile cache needs
// Node 22, and holds only the top level of a module. So the bundle's chunks are scripts in the SystemJS format, for
// which V8 can save every function that has run. The cache lies beside each chunk, as Python's does.

// `import` would read every export of a built-in module, which loads the parts that Node otherwise loads lazily.
const builtinModule = process.getBuiltinModule ?? (await requiringBuiltins());
const { dirname } = builtinModule('node:path');
const { accessSync, constants, existsSync, readFileSync, renameSync, rmSync, writeFileSync } =
  builtinModule('node:fs');
const { fileURLToPath } = builtinModule('node:url');
const { Script } = builtinModule('node:vm');

/** The build replaces this with the path of the first chunk, whose name holds a hash of its content. */
const MAIN_CHUNK = './main.js';

type Exports = Record<string, unknown>;
type Setter = (exports: Exports) => void;
type Declare = (
  exporting: (name: string | Exports, value?: unknown) => unknown,
  context: { meta: LauncherMeta; import(specifier: string): Promise<Exports> },
) => { setters?: (Setter | null)[]; execute(): unknown };

export interface LauncherMeta {
  url: string;
  /** Keeps what has been compiled so far for later runs. Only the bundle has it. */
  saveCodeCache?(): void;
}

const chunks = new Map<string, { loaded: Promise<Exports>; importers: Setter[] }>();
const uncached = new Map<string, InstanceType<typeof Script>>();

/** Loads a module. `setter` gets its exports, and is called again whenever a chunk assigns one of them. */
async function load(specifier: string, parent: string, setter?: Setter | null): Promise<Exports> {
  if (!specifier.startsWith('.')) {
    const builtin = builtinModule(specifier);
    const exports = builtin
      ? Object.create(builtin, { default: { value: builtin } })
      : await import(specifier);
    setter?.(exports);
    return exports;
  }
  const url = new URL(specifier, parent).href;
  const importers = chunks.get(url)?.importers ?? [];
  const loaded = chunks.get(url)?.loaded ?? evaluate(url, importers);
  chunks.set(url, { loaded, importers });
  const exports = await loaded;
  if (setter) importers.push(setter);
  setter?.(exports);
  return exports;
}

async function evaluate(url: string, importers: Setter[]): Promise<Exports> {
  const [dependencies, declare] = compile(fileURLToPath(url));
  const exports: Exports = {};
  const { setters = [], execute } = declare(
    (name, value) => {
      if (typeof name === 'string') exports[name] = value;
      else Object.assign(exports, name);
      for (const setter of importers) setter(exports);
      return value;
    },
    { meta: { url, saveCodeCache }, import: (specifier) => load(specifier, url) },
  );
  for (const [index, specifier] of dependencies.entries()) await load(specifier, url, setters[index]);
  await execute();
  return exports;
}

function compile(filename: string): [dependencies: string[], declare: Declare] {
  const cacheFile = `${filename}.${process.versions.v8}.cache`;
  const cachedData = readCache(cacheFile);
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) uncached.set(cacheFile, script);
  return script.runInThisContext()({ register: (...registered: unknown[]) => registered });
}

function readCache(file: string): Buffer | undefined {
  try {
    return existsSync(file) ? readFileSync(file) : undefined;
  } catch (error) {
    // In a shared install, another user's cache may be unreadable. That only leaves the command slower.
    if (!('syscall' in Object(error))) throw error;
    return undefined;
  }
}

/** For Node 21 and the first releases of 22, which lack `getBuiltinModule`. */
async function requiringBuiltins(): Promise<typeof process.getBuiltinModule> {
  const { createRequire, isBuiltin } = await import('node:module');
  const require = createRequire(import.meta.url);
  return (id: string) => (isBuiltin(id) ? require(id) : undefined);
}

function saveCodeCache(): void {
  for (const [cacheFile, script] of uncached) {
    const partial = `${cacheFile}.${process.pid}`;
    try {
      accessSync(dirname(cacheFile), constants.W_OK);
      // V8 doesn't verify a cache's content, so write it completely before giving it its name.
      writeFileSync(partial, script.createCachedData(), { flush: true });
      renameSync(partial, cacheFile);
    } catch (error) {
      // A folder that is read-only or full only leaves the command slower.
      if (!('syscall' in Object(error))) throw error;
      if (existsSync(partial)) rmSync(partial);
    }
  }
  uncached.clear();
}

await load(MAIN_CHUNK, import.meta.url);
