import { appendFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';

const LONGEST_LOG = 2 ** 20;

/** The worker has no terminal, and a client hides a hook's, so this is where a person finds out what went wrong. */
export function log(folder: string, message: string): void {
  const path = join(folder, 'worker.log');
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > LONGEST_LOG) rmSync(path);
  appendFileSync(path, `${new Date().toISOString()} ${message}\n`);
}
