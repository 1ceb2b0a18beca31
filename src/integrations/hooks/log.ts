import { appendFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';

const MAX_LOG_BYTES = 2 ** 20;

/**
 * Appends to the log file. The worker has no terminal and clients hide a hook's output, so errors are only seen here.
 */
export function log(folder: string, message: string): void {
  const path = join(folder, 'worker.log');
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) rmSync(path);
  appendFileSync(path, `${new Date().toISOString()} ${message}\n`);
}
