import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const BEAT_MS = 5_000;

/** After this long without a beat, the process id may well be another program's. */
const STALE_MS = 60_000;

/** Keeps a database to one background worker. Two would be safe, but each would load the models. */
export class WorkerLock {
  readonly #path: string;
  #heart: NodeJS.Timeout | undefined;

  constructor(folder: string) {
    this.#path = join(folder, 'worker.pid');
  }

  get isHeld(): boolean {
    try {
      if (statSync(this.#path).mtimeMs < Date.now() - STALE_MS) return false;
      const pid = Number(readFileSync(this.#path, 'utf8'));
      // An empty file is being written. Signal 0 only asks whether the process exists.
      return pid === 0 || process.kill(pid, 0);
    } catch {
      return false;
    }
  }

  take(): boolean {
    if (this.isHeld) return false;
    rmSync(this.#path, { force: true });
    try {
      writeFileSync(this.#path, String(process.pid), { flag: 'wx' });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
      throw error;
    }
    this.#heart = setInterval(() => this.#beat(), BEAT_MS).unref();
    return true;
  }

  release(): void {
    clearInterval(this.#heart);
    rmSync(this.#path, { force: true });
  }

  #beat(): void {
    if (statSync(this.#path, { throwIfNoEntry: false })) utimesSync(this.#path, new Date(), new Date());
  }
}
