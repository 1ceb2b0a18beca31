import type { Role } from '../vocabulary.js';

export interface Said {
  role: Role;
  speaker: string | null;
  text: string;
  /** Null unless the caller stated a time. */
  statedAt: number | null;
}

/** A turn of a stored conversation. Of an erased turn, only the role is known. */
export type Slot = (Said & { erased?: undefined }) | { erased: true; role: Role };

/** Erased turns match by role alone, so any new exchange would match two of them. A replay needs at least this many. */
const MIN_ERASED_MATCHES = 3;

/** How many times longer than a transcript the stored conversation may be, because it also has regenerated turns. */
export const MAX_REGENERATION_FACTOR = 2;

/**
 * Counts the leading messages that a conversation already holds. They must repeat its beginning (a transcript sent
 * again, perhaps without turns that were regenerated) or its end (a sliding window, or a retry).
 */
export function countReplayed(messages: Said[], { head, tail }: { head: Slot[]; tail: Slot[] }): number {
  const beginning = repeatedBeginning(messages, head);
  const end = repeatedEnd(messages, tail);
  if (beginning.some(isReadable)) return Math.max(beginning.length, end);
  return end > 0 || !isWholeReplay(messages, beginning, head) ? end : beginning.length;
}

function repeatedBeginning(messages: Said[], head: Slot[]): Slot[] {
  const matched: Slot[] = [];
  for (const slot of head) {
    const message = messages[matched.length];
    if (message && matchesSlot(message, slot)) matched.push(slot);
    else if (matched.length === 0) break;
  }
  const [first] = messages;
  // A single undated message may be a real repetition, so it counts as a replay only if it is the system prompt.
  return matched.length > 1 || first?.statedAt !== null || first.role === 'system' ? matched : [];
}

function repeatedEnd(messages: Said[], tail: Slot[]): number {
  for (let length = Math.min(messages.length, tail.length); length > 0; length--) {
    const offset = tail.length - length;
    const repeats = messages.every(
      (message, index) => index >= length || matchesSlot(message, tail[offset + index]),
    );
    if (repeats && tail.slice(offset).some(isReadable)) return length;
  }
  return 0;
}

/** An erased turn matches any message of its role, so a replay must cover every erased turn at the start. */
function isWholeReplay(messages: Said[], matched: Slot[], head: Slot[]): boolean {
  const last = matched.at(-1);
  if (!last || matched.length < MIN_ERASED_MATCHES || head.length > MAX_REGENERATION_FACTOR * messages.length)
    return false;
  const unmatched = head
    .slice(head.indexOf(last) + 1)
    .find((slot) => isReadable(slot) || slot.role !== last.role);
  return !unmatched?.erased;
}

function isReadable(slot: Slot): boolean {
  return !slot.erased;
}

function matchesSlot(message: Said, slot: Slot | undefined): boolean {
  if (slot?.role !== message.role) return false;
  if (slot.erased) return true;
  const sameTime = slot.statedAt === null || message.statedAt === null || slot.statedAt === message.statedAt;
  return sameTime && slot.speaker === message.speaker && slot.text === message.text;
}
