import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stableId } from '../../formats/names.js';

/**
 * The ids of what a session has been given as context. The file is append-only, since hooks for parallel tools run at
 * once.
 */
export class Told {
  /** Undefined if the event has no session id. Nothing is recorded then. */
  readonly #path: string | undefined;

  constructor(folder: string, subject: string, session: string | undefined) {
    this.#path = session && join(folder, `${stableId(subject, session)}.told`);
  }

  read(): Set<string> {
    return new Set(this.#path && existsSync(this.#path) ? readFileSync(this.#path, 'utf8').split('\n') : []);
  }

  add(ids: string[]): void {
    if (!this.#path || ids.length === 0) return;
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    appendFileSync(this.#path, `${ids.join('\n')}\n`);
  }

  clear(): void {
    if (this.#path) rmSync(this.#path, { force: true });
  }
}
