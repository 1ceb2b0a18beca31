import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from './databases.js';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** The built command, on a store of its own, with no local model unless `environment` says otherwise. */
export function testCli(environment = {}) {
  const folder = scratchFolder();
  const inherited = Object.entries(process.env).filter(
    ([name]) => name === 'SEDIMENT_CACHE' || !/^(SEDIMENT_|FORCE_COLOR)/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    XDG_CONFIG_HOME: folder,
    XDG_DATA_HOME: folder,
    SEDIMENT_DB: join(folder, 'memory.db'),
    SEDIMENT_EMBEDDER: 'false',
    SEDIMENT_SELECTOR: 'false',
    SEDIMENT_COMPARER: 'false',
    SEDIMENT_READER: 'false',
    ...environment,
  };

  function run(args, { input = '', ...overrides } = {}) {
    const child = spawn(process.execPath, [MAIN, ...args], {
      cwd: folder,
      env: { ...env, ...overrides.env },
    });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        output[stream] += text;
      });
    }
    // A command that fails early may never read its input.
    child.stdin.on('error', () => {}).end(input);
    return new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })));
  }

  async function json(args, options) {
    const { code, stdout, stderr } = await run(['--json', ...args], options);
    if (code !== 0) throw new Error(`sediment ${args.join(' ')} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  return { folder, env, run, json };
}
