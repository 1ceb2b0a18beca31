import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Two servers and two workers on one database, each the built command with its defaults. */
export async function startCluster(database: string) {
  const start = (...args: string[]): ChildProcess => {
    const child = spawn(process.execPath, [MAIN, '--db', database, ...args], {
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    process.once('exit', () => child.kill('SIGKILL'));
    return child;
  };
  const servers = [1, 2].map(() => start('serve', '--port', '0', '--no-consolidate'));
  const workers = [1, 2].map(() => start('worker'));
  const children = [...servers, ...workers];
  const urls = await Promise.all(servers.map(({ stdout }) => listeningUrl(stdout as Readable)));
  for (const { stdout } of children) stdout?.resume();
  return {
    urls,
    names: ['server 1', 'server 2', 'worker 1', 'worker 2'],
    /** Fails if a process has died. */
    residentMb: () =>
      Promise.all(
        children.map(
          async ({ pid }) =>
            (Number((await promisify(execFile)('ps', ['-o', 'rss=', '-p', `${pid}`])).stdout) * 1024) / 1e6,
        ),
      ),
    /** Gives the exit codes. */
    stop: () =>
      Promise.all(
        children.map(async (child) =>
          child.kill('SIGTERM') ? (await once(child, 'exit'))[0] : child.exitCode,
        ),
      ),
  };
}

async function listeningUrl(output: Readable): Promise<string> {
  for await (const line of createInterface({ input: output })) {
    const url = /http:\S+/.exec(line)?.[0];
    if (url) return url;
  }
  throw new Error('A server did not start. Has "npm run build" been run?');
}
