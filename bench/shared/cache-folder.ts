import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where benchmarks keep what is slow to make. It is safe to delete. */
export function cacheFolder(): string {
  const folder = process.env.SEDIMENT_BENCH_CACHE ?? join(homedir(), '.cache', 'sediment-bench');
  mkdirSync(folder, { recursive: true });
  return folder;
}
