import { type Entry, Trait } from './entry.js';

/** Stands for no entry. */
export const NONE = -1;

/** A longer silence ends a sitting, so a chat that runs for months is not one topic. */
const LONGEST_PAUSE_MS = 6 * 3_600_000;

interface Conversation {
  /** In order of arrival. */
  turns: number[];
  /** The turn with the highest position. */
  last: number;
}

/** Which messages follow one another. Entries are known by their indexes. */
export class TurnOrder {
  /** For each entry, the turns before and after it in its sitting. */
  readonly previous: number[] = [];
  readonly next: number[] = [];
  /** For each entry, the number of its sitting: a stretch of one conversation without a long pause. */
  readonly sitting: number[] = [];
  /** One more than the highest number that a sitting has had. */
  sittings = 0;

  readonly #entries: Entry[];
  readonly #conversations = new Map<string, Conversation>();
  readonly #unusedSittings: number[] = [];

  constructor(entries: Entry[]) {
    this.#entries = entries;
  }

  get conversations(): number {
    return this.#conversations.size;
  }

  get sittingsInUse(): number {
    return this.sittings - this.#unusedSittings.length;
  }

  add(index: number): void {
    const entries = this.#entries;
    const entry = entries[index] as Entry;
    const conversation = this.#conversations.get(entry.conversation) ?? { turns: [], last: NONE };
    if (conversation.turns.push(index) === 1) this.#conversations.set(entry.conversation, conversation);

    // An edited message arrives late, and goes back to its place.
    let [before, after] = [conversation.last, NONE];
    while (before !== NONE && (entries[before] as Entry).position > entry.position) {
      after = before;
      before = this.previous[before] as number;
    }
    if (after === NONE) conversation.last = index;
    if (before !== NONE && !continues(entries[before] as Entry, entry)) before = NONE;
    if (after !== NONE && !continues(entry, entries[after] as Entry)) after = NONE;

    this.previous[index] = before;
    this.next[index] = after;
    if (before !== NONE) this.next[before] = index;
    if (after !== NONE) this.previous[after] = index;
    const neighbour = before === NONE ? after : before;
    this.sitting[index] =
      neighbour === NONE
        ? (this.#unusedSittings.pop() ?? this.sittings++)
        : (this.sitting[neighbour] as number);
  }

  /** Links a conversation again from those of its turns that are left, as a fresh load would. */
  relink(name: string, isLeft: (index: number) => boolean): void {
    const turns = this.#conversations.get(name)?.turns ?? [];
    this.#conversations.delete(name);
    for (const sitting of new Set(turns.map((index) => this.sitting[index] as number)))
      this.#unusedSittings.push(sitting);
    for (const index of turns) {
      this.previous[index] = NONE;
      this.next[index] = NONE;
      if (isLeft(index)) this.add(index);
    }
  }
}

/** Outside a conversation, only a change of voice shows that one message answers another. */
function continues(earlier: Entry, later: Entry): boolean {
  const pause = Math.abs((later.saidAt ?? 0) - (earlier.saidAt ?? 0));
  if (earlier.scope !== later.scope || pause > LONGEST_PAUSE_MS) return false;
  const sameVoice =
    earlier.speaker === later.speaker && !((earlier.traits ^ later.traits) & Trait.byAssistant);
  return later.conversation !== '' || !sameVoice;
}
