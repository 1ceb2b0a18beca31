import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const THIS_BUILD = fileURLToPath(new URL('../..', import.meta.url));

export function commandOf(build = THIS_BUILD): string {
  return resolve(build, 'dist/cli/main.js');
}

/** The built command, running until it is stopped or the benchmark ends. */
export class Running {
  protected readonly child: ChildProcess;

  constructor(database: string, args: string[], build?: string) {
    this.child = spawn(process.execPath, [commandOf(build), '--db', database, ...args], {
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    this.child.stdout?.resume();
    process.once('exit', () => this.child.kill('SIGKILL'));
  }

  /** Fails if the process has died. */
  async residentMb(): Promise<number> {
    const { stdout } = await promisify(execFile)('ps', ['-o', 'rss=', '-p', `${this.child.pid}`]);
    return (Number(stdout) * 1024) / 1e6;
  }

  /** Gives the exit code. */
  async stop(): Promise<number | null> {
    return this.child.kill('SIGTERM') ? (await once(this.child, 'exit'))[0] : this.child.exitCode;
  }
}

/** `sediment serve` on a free port, with no rate limit and no background work. */
export class Server extends Running {
  url = '';
  readonly #agent = new Agent({ keepAlive: true });

  static async start(database: string, build?: string): Promise<Server> {
    const server = new Server(
      database,
      ['serve', '--port', '0', '--no-consolidate', '--rate-limit', '0'],
      build,
    );
    for await (const line of createInterface({ input: server.child.stdout as Readable })) {
      server.url = /http:\S+/.exec(line)?.[0] ?? '';
      if (server.url) return server;
    }
    throw new Error(`${commandOf(build)} did not start. Has "npm run build" been run?`);
  }

  /** Gives the reply's text. This takes a fraction of the processor time of `fetch`, which the server would lose. */
  async post(path: string, body: string | Buffer = ''): Promise<string> {
    const outgoing = request(`${this.url}/v1/subjects/${path}`, { method: 'POST', agent: this.#agent });
    const [response] = await once(outgoing.end(body), 'response');
    const reply = await text(response);
    if (response.statusCode !== 200) throw new Error(`${path} got ${response.statusCode}: ${reply}`);
    return reply;
  }

  /** One of Node's own metrics. Those of the event loop begin again after each call. */
  async metric(name: string): Promise<number> {
    const metrics = await (await fetch(`${this.url}/metrics`)).text();
    const value = new RegExp(`^${name} (\\S+)$`, 'm').exec(metrics)?.[1];
    if (value === undefined) throw new Error(`The server has no metric ${name}.`);
    return Number(value);
  }
}
