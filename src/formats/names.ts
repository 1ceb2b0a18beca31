import { createHash } from 'node:crypto';
import { limits } from '../memory/limits.js';
import { nameSchema } from '../memory/records/episode.js';

/**
 * A short hash, used as the id of something that has none in its file. Changing it would make every import a duplicate.
 */
export function stableId(...parts: (string | number | undefined)[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 16);
}

/** Numbers the repeats of a key: `a`, `a-2`, `a-3`. */
export function numbering(): (key: string) => string {
  const counts = new Map<string, number>();
  return (key) => {
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return count === 1 ? key : `${key}-${count}`;
  };
}

/** Makes any string a valid name. One that has to change gets a hash, so different strings stay different. */
export function fitName(name: string): string {
  if (nameSchema.safeParse(name).success) return name;
  const start = name.slice(0, limits.name - 20).toWellFormed();
  return `${start.replaceAll('\0', '')}~${stableId(name)}`;
}
