import { createHash, randomInt } from 'node:crypto';
import { nameKey, withoutValue } from '../memory/records/statement.js';

const TAIL_RANGE = 36 ** 7;

let lastTime = 0;
let lastTail = 0;

/** An id that sorts after every earlier one from this process, so that new rows land at the end of an index. */
export function newId(prefix: string): string {
  const time = Date.now();
  if (time > lastTime) {
    lastTime = time;
    lastTail = randomInt(TAIL_RANGE / 2);
  } else {
    lastTail += 1;
  }
  return `${prefix}_${lastTime.toString(36).padStart(9, '0')}${lastTail.toString(36).padStart(7, '0')}`;
}

export function isId(prefix: string, text: string): boolean {
  return new RegExp(`^${prefix}_[\\da-z]{16}$`).test(text);
}

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 22);
}

/** A hash that ignores case, spacing and the final full stop. */
export function claimKeyOf(claim: string): string {
  return digest(nameKey(claim).replace(/[.!。]$/, ''));
}

/**
 * A hash that all values of one attribute share. Without a predicate, it is made from the claim with its value blanked.
 */
export function attributeKeyOf(attribute: {
  entity?: string | null;
  predicate?: string | null;
  claim?: string;
  value?: string | null;
}): string | null {
  const { entity, predicate, claim = '', value } = attribute;
  if (predicate) return digest(JSON.stringify([nameKey(entity ?? ''), predicate]));
  const blanked = value ? withoutValue(claim, value) : undefined;
  return blanked === undefined ? null : digest(blanked);
}

/** Metadata values are indexed by hash, because the longest ones exceed PostgreSQL's limit for an index entry. */
export function metadataValueKey(value: unknown): string {
  return digest(JSON.stringify(value));
}
