import type { Role } from './vocabulary.js';

export interface Said {
  role: Role;
  speaker: string | null;
  text: string;
  /** Null unless the caller stated a time. */
  statedAt: number | null;
}

/** A place in a stored conversation. An erased one remembers only whose turn it was. */
export type Slot = (Said & { erased?: undefined }) | { erased: true; role: Role };

/** A run of erased turns alone proves a replay only from this length on; a new pair of turns would match too. */
const BLIND_MATCH = 3;

/**
 * Counts the leading messages that a conversation already holds. They must repeat its beginning (a transcript sent
 * again, perhaps without turns that were regenerated) or its end (a sliding window, or a retry).
 */
export function countHeld(messages: Said[], held: { head: Slot[]; tail: Slot[] }): number {
  return Math.max(repeatedBeginning(messages, held.head), repeatedEnd(messages, held.tail));
}

function repeatedBeginning(messages: Said[], head: Slot[]): number {
  const matched: Slot[] = [];
  for (const slot of head) {
    const message = messages[matched.length];
    if (message && fills(message, slot)) matched.push(slot);
    else if (matched.length === 0) break;
  }
  const [first] = messages;
  // One undated line may simply have been said again, unless it is the system prompt.
  const enough = matched.length > 1 || first?.statedAt !== null || first.role === 'system';
  return enough && isProof(matched) ? matched.length : 0;
}

function repeatedEnd(messages: Said[], tail: Slot[]): number {
  for (let length = Math.min(messages.length, tail.length); length > 0; length--) {
    const offset = tail.length - length;
    const repeats = messages.every(
      (message, index) => index >= length || fills(message, tail[offset + index]),
    );
    if (repeats && isProof(tail.slice(offset))) return length;
  }
  return 0;
}

function isProof(slots: Slot[]): boolean {
  return slots.length >= BLIND_MATCH || slots.some((slot) => !slot.erased);
}

function fills(message: Said, slot: Slot | undefined): boolean {
  if (slot?.role !== message.role) return false;
  if (slot.erased) return true;
  const sameTime = slot.statedAt === null || message.statedAt === null || slot.statedAt === message.statedAt;
  return sameTime && slot.speaker === message.speaker && slot.text === message.text;
}
