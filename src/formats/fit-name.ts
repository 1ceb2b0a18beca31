import { limits } from '../memory/limits.js';
import { nameSchema } from '../memory/records/episode.js';
import { digest } from './digest.js';

/** A name that the store accepts. Different names stay different. */
export function fitName(name: string): string {
  if (nameSchema.safeParse(name).success) return name;
  const start = name.slice(0, limits.name - 20).toWellFormed();
  return `${start.replaceAll('\0', '')}~${digest(name)}`;
}
