import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { throwIfAborted } from '../../../memory/errors.js';
import { tryLock } from '../../../storage/sqlite/file-lock.js';

const POLL_MS = 100;

/** Lets one caller at a time fill a folder, whichever process it is in. */
export async function withFolderLock<Result>(
  folder: string,
  signal: AbortSignal | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  mkdirSync(folder, { recursive: true });
  for (;;) {
    const unlock = tryLock(join(folder, '.fetch.lock'));
    if (unlock) return work().finally(unlock);
    throwIfAborted(signal);
    await sleep(POLL_MS);
  }
}
