import type { Role } from '../vocabulary.js';

export interface Said {
  role: Role;
  speaker: string | null;
  text: string;
  /** Null unless the caller stated a time. */
  statedAt: number | null;
}

/** A place in a stored conversation. An erased one remembers only whose turn it was. */
export type Slot = (Said & { erased?: undefined }) | { erased: true; role: Role };

/** Erased turns alone prove a replay only from this many on; a new pair of turns would match too. */
const BLIND_MATCH = 3;

/** Regenerated turns make a conversation longer than its transcript, but hardly by more than this factor. */
export const LONGEST_REGENERATED = 2;

/**
 * Counts the leading messages that a conversation already holds. They must repeat its beginning (a transcript sent
 * again, perhaps without turns that were regenerated) or its end (a sliding window, or a retry).
 */
export function countHeld(messages: Said[], { head, tail }: { head: Slot[]; tail: Slot[] }): number {
  const beginning = repeatedBeginning(messages, head);
  const end = repeatedEnd(messages, tail);
  if (beginning.some(isReadable)) return Math.max(beginning.length, end);
  return end > 0 || !isWholeReplay(messages, beginning, head) ? end : beginning.length;
}

function repeatedBeginning(messages: Said[], head: Slot[]): Slot[] {
  const matched: Slot[] = [];
  for (const slot of head) {
    const message = messages[matched.length];
    if (message && fills(message, slot)) matched.push(slot);
    else if (matched.length === 0) break;
  }
  const [first] = messages;
  // One undated line may simply have been said again, unless it is the system prompt.
  return matched.length > 1 || first?.statedAt !== null || first.role === 'system' ? matched : [];
}

function repeatedEnd(messages: Said[], tail: Slot[]): number {
  for (let length = Math.min(messages.length, tail.length); length > 0; length--) {
    const offset = tail.length - length;
    const repeats = messages.every(
      (message, index) => index >= length || fills(message, tail[offset + index]),
    );
    if (repeats && tail.slice(offset).some(isReadable)) return length;
  }
  return 0;
}

/** An erased turn matches any message of its role, so a replay must cover every erased turn at the start. */
function isWholeReplay(messages: Said[], matched: Slot[], head: Slot[]): boolean {
  const last = matched.at(-1);
  if (!last || matched.length < BLIND_MATCH || head.length > LONGEST_REGENERATED * messages.length)
    return false;
  const unmatched = head
    .slice(head.indexOf(last) + 1)
    .find((slot) => isReadable(slot) || slot.role !== last.role);
  return !unmatched?.erased;
}

function isReadable(slot: Slot): boolean {
  return !slot.erased;
}

function fills(message: Said, slot: Slot | undefined): boolean {
  if (slot?.role !== message.role) return false;
  if (slot.erased) return true;
  const sameTime = slot.statedAt === null || message.statedAt === null || slot.statedAt === message.statedAt;
  return sameTime && slot.speaker === message.speaker && slot.text === message.text;
}
