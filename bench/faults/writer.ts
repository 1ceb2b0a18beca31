import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { type Attempt, type Line, SUBJECTS } from './journal.js';

const PROGRAM = fileURLToPath(new URL('./writer-process.js', import.meta.url));

let started = 0;

/** A process that writes to a store, and what it has said of its work. */
export class Writer {
  readonly attempts: Attempt[] = [];
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  readonly #events = new EventEmitter();
  readonly #closed: Promise<unknown[]>;

  constructor(database: string) {
    const args = [PROGRAM, database, `${++started}`, ...SUBJECTS];
    this.#child = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'inherit'] });
    this.#closed = once(this.#child, 'close');
    createInterface({ input: this.#child.stdout }).on('line', (text) => {
      const line: Line = JSON.parse(text);
      if ('action' in line) this.attempts.push(line);
      else Object.assign(this.attempts.at(-1) ?? {}, { ending: line });
      this.#events.emit('line');
    });
  }

  /** What it is in the middle of. */
  get doing(): Attempt['action'] | undefined {
    const last = this.attempts.at(-1);
    return last?.ending ? undefined : last?.action;
  }

  async until(condition: (attempts: Attempt[]) => boolean): Promise<void> {
    while (!condition(this.attempts)) {
      const died = await Promise.race([once(this.#events, 'line').then(() => false), this.#closed]);
      if (died) throw new Error(`A writer ended by itself, after ${JSON.stringify(this.attempts.at(-1))}.`);
    }
  }

  signal(name: 'SIGSTOP' | 'SIGCONT'): void {
    this.#child.kill(name);
  }

  async kill(): Promise<void> {
    this.#child.kill('SIGKILL');
    await this.#closed;
  }

  async finish(): Promise<void> {
    this.#child.stdin.end();
    const [code] = await this.#closed;
    if (code !== 0) throw new Error(`A writer exited with ${code}.`);
  }
}
