import { createHash } from 'node:crypto';
import { nameKey } from '../memory/records/statement.js';

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 22);
}

/** Equal for claims that differ only in case, spacing or their final stop. */
export function claimKeyOf(claim: string): string {
  return digest(nameKey(claim).replace(/[.!。]$/, ''));
}

export function attributeKeyOf(attribute: {
  entity?: string | null;
  predicate?: string | null;
}): string | null {
  const { entity, predicate } = attribute;
  return predicate ? digest(JSON.stringify([nameKey(entity ?? ''), predicate])) : null;
}

/** A hash, because PostgreSQL can't index a value of the greatest length that metadata may have. */
export function metadataValueKey(value: unknown): string {
  return digest(JSON.stringify(value));
}
