import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stableId } from '../../formats/names.js';

/** The ids of what one session has been told. Hooks for parallel tools run at once, so the file is only appended to. */
export class Told {
  /** Undefined for an event that names no session, which is told everything afresh. */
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
