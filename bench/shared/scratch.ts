import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

let folder: string | undefined;
let made = 0;

/** A new path in a folder that is deleted when the process ends. */
export function scratchPath(name: string): string {
  if (folder === undefined) {
    const created = mkdtempSync(join(tmpdir(), 'sediment-bench-'));
    process.once('exit', () => rmSync(created, { recursive: true, force: true }));
    folder = created;
  }
  made += 1;
  return join(folder, `${made}-${name}`);
}
