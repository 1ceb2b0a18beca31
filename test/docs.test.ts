import { execFile } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { typeErrors } from './support/type-errors.js';

const pages = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(page, 'utf8');
const snippetsOf = (page) => [...read(page).matchAll(/^```ts\n(.*?)^```/gms)].map(([, code]) => code);
/** The `@example` of each public call. Those in src/memory show a value, and are not statements. */
const commentedExamples = () =>
  readdirSync('src', { recursive: true })
    .filter((path) => /^(?!memory).*(?<!\.test)\.ts$/.test(path))
    .flatMap((path) => [...read(`src/${path}`).matchAll(/\* @example\n(.*?)\*\//gs)])
    .map(([, code]) => code.replace(/^ *\*/gm, ''));
const run = (program, args, options) => promisify(execFile)(program, args, options);

/** The names that a snippet may use without declaring them. */
const GIVEN = `
  declare module '@vercel/functions' { export function waitUntil(work: Promise<unknown>): void }
  declare const openStore: typeof import('sediment-memory').openStore;
  declare const connect: typeof import('sediment-memory/client').connect;
  declare const openOperations: typeof import('sediment-memory/operations').openOperations;
  declare const memoryMiddleware: typeof import('sediment-memory/ai-sdk').memoryMiddleware;
  declare const memoryTools: typeof import('sediment-memory/ai-sdk').memoryTools;
  declare const streamText: typeof import('ai').streamText, wrapLanguageModel: typeof import('ai').wrapLanguageModel;
  declare const z: typeof import('zod').z;
  declare const other: import('ai').LanguageModelMiddleware;
  declare const store: import('sediment-memory').Store;
  declare const memory: import('sediment-memory').SubjectMemory;
  declare const withMemory: typeof import('sediment-memory/ai-sdk').withMemory;
  declare const model: import('@ai-sdk/provider').LanguageModelV3;
  declare const messages: { role: 'user'; content: string }[];
  declare const id: string, savedCursor: string, userId: string, chatId: string, signal: AbortSignal;
  declare function onProgress(progress: import('sediment-memory').Progress): void;
  declare function yourModel(...prompt: unknown[]): Promise<string>;
`;

/** Fails if nothing matches, since a check of no matches would pass. */
function matchesInPages(pattern) {
  const found = pages.flatMap((page) => [...read(page).matchAll(pattern)].map((match) => ({ page, match })));
  expect(found).not.toEqual([]);
  return found;
}

/** Inside the checkout, where the package's own name resolves. */
function folderInCheckout() {
  mkdirSync('.cache', { recursive: true });
  const folder = resolve(mkdtempSync('.cache/docs-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

it('links only to pages and headings that exist', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = matchesInPages(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g);
  const broken = links.flatMap(({ page, match: [link, path, anchor] }) => {
    const target = path ? join(dirname(page), path) : page;
    return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
  });
  expect(broken).toEqual([]);
});

it('names only source files and folders that exist', () => {
  const roots = ['.ci', 'bench', 'clients/python', 'demo', 'examples', 'src', 'test', 'training', 'web'];
  const existing = roots.flatMap((root) =>
    readdirSync(root, { recursive: true }).map((path) => `/${root}/${path.replaceAll('\\', '/')}`),
  );
  const folders = new Set([...roots, ...readdirSync('src')]);
  const named = pages.flatMap((page) =>
    [...read(page).matchAll(/`([\w.-]+)((?:\/[\w.-]+)*)`/g)]
      .filter(([, first, rest]) => (rest && folders.has(first)) || /\w\.(ts|sh|py)$/.test(first + rest))
      .map(([, first, rest]) => ({ page, path: first + rest })),
  );
  // A page may leave out the leading folders of a path, and ".ts".
  const exists = (path) => existing.some((each) => each.endsWith(`/${path}`) || each.endsWith(`/${path}.ts`));
  const exampleOfAQuery = 'src/app.ts';
  expect(named).not.toEqual([]);
  expect(named.filter(({ path }) => path !== exampleOfAQuery && !exists(path))).toEqual([]);
});

it('shows only commands and flags that exist', () => {
  const surface = read('test/compatibility/surface.txt')
    .replace(/ <\w+>/g, '')
    .split('\n');
  const known = new Set(surface.filter((line) => line.startsWith('sediment')));
  const commands = matchesInPages(/(?:^|`|\| )sediment( [^`#|>\n]+)/gm);
  const unknown = commands.flatMap(({ page, match: [, rest] }) => {
    const words = rest.replace(/"[^"]*"|'[^']*'/g, '').split(/[\s[\]]+/);
    const paths = ['sediment'];
    for (const word of words)
      if (known.has(`${paths[0]} ${word}`) && /^\w/.test(word)) paths.unshift(`${paths[0]} ${word}`);
    const isKnown = (flag) => flag === '--help' || paths.some((path) => known.has(`${path} ${flag}`));
    const lacksCommand = paths.length === 1 && /^ [a-z]/.test(rest);
    const flagsExist = words.filter((word) => word.startsWith('--')).every(isKnown);
    return flagsExist && !lacksCommand ? [] : `${page}: sediment${rest}`;
  });
  expect(unknown).toEqual([]);
});

it('has TypeScript that type-checks, in its pages and in the comments of public calls', async () => {
  const folder = folderInCheckout();
  const sources = {
    comments: commentedExamples(),
    ...Object.fromEntries(pages.map((page) => [page, snippetsOf(page)])),
  };
  expect(Math.min(sources.comments.length, sources['README.md'].length)).toBeGreaterThan(0);
  for (const [name, snippets] of Object.entries(sources)) {
    for (const [index, code] of snippets.entries())
      writeFileSync(join(folder, `${name.replace(/\W/g, '-')}-${index}.ts`), code);
  }
  writeFileSync(join(folder, 'given.d.ts'), GIVEN);
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'NodeNext',
    moduleDetection: 'force',
    types: ['node'],
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  expect(await typeErrors(folder)).toBe('');
});

it("runs the README's example", async () => {
  const folder = folderInCheckout();
  writeFileSync(join(folder, 'readme.ts'), snippetsOf('README.md')[0]);
  const { stdout } = await run(process.execPath, ['--import', 'tsx', 'readme.ts'], { cwd: folder });
  expect(stdout).toMatch(/^Austin I moved to Austin last week\.?\nDenver\n/);
});
