import { isDeepStrictEqual } from 'node:util';
import { BinaryVectors, binaryWidth, type CosineEstimates, withRoom } from './binary-vectors.js';
import type { Block } from './block.js';
import { type IndexEntry, Trait } from './entry.js';
import { InvertedIndex } from './postings.js';
import type { ScoreArrays } from './score-arrays.js';
import { topicTerms } from './words.js';

/** Stands for no entry. */
export const NONE = -1;

export type SegmentKind = 'episode' | 'memory';

/** What these take on the heap beside their text and arrays, as measured. */
const BYTES = { segment: 4_000, block: 600, entry: 300, conversation: 400, character: 2 };

/** The tombstone that takes the place of a removed entry. */
const REMOVED: IndexEntry = {
  id: '',
  scope: '',
  conversation: '',
  speaker: '',
  position: 0,
  saidAt: null,
  recordedAt: 0,
  length: 0,
  traits: 0,
};

/**
 * The searchable form of a subject's episodes, or of its memories, in this process. It changes in place. An entry keeps
 * its index for good, and a removed one leaves a tombstone, so an index stays valid while a search awaits.
 */
export class Segment {
  readonly entries: IndexEntry[] = [];
  /** Some of the entries' fields as columns, for the passes that visit every entry. An unknown time is NaN. */
  readonly columns = {
    lengths: [] as number[],
    traits: [] as number[],
    saidAt: [] as number[],
    speakers: [] as number[],
  };
  /** Empty for memories. */
  readonly order = new TurnOrder(this.entries);
  /** Each speaker's name, with its terms. */
  readonly speakers = new Map<string, string[]>();
  /** How many entries each scope has. */
  readonly scopes = new Map<string, number>();
  /** How many entries there are, without the removed. */
  count = 0;
  /** The sum of the entries' lengths. */
  words = 0;
  /** One more than the highest number that a speaker has had. */
  speakersSeen = 0;

  readonly #kind: SegmentKind;
  readonly #postings = new InvertedIndex();
  /** By embedder and width. There are two only while a change of embedder is under way. */
  readonly #vectors = new Map<string, BinaryVectors>();
  /** For each block's number, the indexes of its entries. */
  readonly #blocks = new Map<number, number[]>();
  readonly #indexes = new Map<string, number>();
  readonly #speakers = new Map<string, { number: number; entries: number }>();
  #live: Uint8Array = new Uint8Array();
  #labelCharacters = 0;

  constructor(kind: SegmentKind = 'memory') {
    this.#kind = kind;
  }

  /** For each entry, 1 unless it was removed. */
  get live(): Uint8Array {
    return this.#live.subarray(0, this.entries.length);
  }

  /** About how much memory it holds. */
  get bytes(): number {
    return (
      BYTES.segment +
      BYTES.block * this.#blocks.size +
      BYTES.entry * this.entries.length +
      BYTES.conversation * this.order.conversations +
      BYTES.character * this.#labelCharacters +
      [...this.#vectors.values()].reduce((sum, { bytes }) => sum + bytes, this.#postings.bytes)
    );
  }

  /** Adds new blocks and replaces changed ones, in order. Returns the indexes of the entries that the changed ones had. */
  applyBlocks(...blocks: Block[]): number[] {
    const replaced = blocks.flatMap(({ number }) => this.#blocks.get(number) ?? []);
    for (const [key, vectors] of this.#vectors) {
      for (const index of replaced) vectors.remove(index);
      if (vectors.count === 0) this.#vectors.delete(key);
    }
    const conversations = new Set<string>();
    const placed = blocks.map((block) => {
      const indexes = this.#place(block.entries, this.#blocks.get(block.number) ?? [], conversations);
      this.#blocks.set(block.number, indexes);
      this.#addVectors(block, indexes);
      return { number: block.number, postings: block.postings, indexes };
    });
    this.#postings.put(placed);
    for (const name of conversations) this.order.relink(name, (index) => this.#live[index] === 1);
    return replaced;
  }

  indexOf(id: string): number {
    return this.#indexes.get(id) ?? NONE;
  }

  /** The number by which `columns` refers to a speaker. */
  numberOfSpeaker(name: string): number {
    return this.#speakers.get(name)?.number ?? NONE;
  }

  forEachMatch(term: string, visit: (index: number, count: number) => void): void {
    this.#postings.forEachMatch(term, visit);
  }

  /** The binary vector of one of an entry's passages. */
  binaryVectorAt(index: number, part: number): Uint8Array | undefined {
    let signs: Uint8Array | undefined;
    for (const vectors of this.#vectors.values()) signs ??= vectors.get(index, part);
    return signs;
  }

  /** Compares a vector with every passage of the entries that `wanted` marks. */
  async estimateCosines(
    query: { model: string; vector: Float32Array } | undefined,
    wanted: Uint8Array,
    arrays: ScoreArrays,
  ): Promise<CosineEstimates> {
    const vectors = query && this.#vectors.get(`${binaryWidth(query.vector.length)} ${query.model}`);
    if (vectors) return vectors.estimateCosines(query.vector, wanted, arrays);
    return { cosines: arrays.floats(wanted.length).fill(Number.NaN), parts: arrays.shorts(wanted.length) };
  }

  /**
   * Gives a block's entries their indexes. A block only loses entries, or gains them at its end, so one pass pairs
   * the two states. The conversations that have to be linked again are added to `conversations`.
   */
  #place(entries: IndexEntry[], known: number[], conversations: Set<string>): number[] {
    const indexes: number[] = [];
    for (const index of known) {
      const old = this.entries[index] as IndexEntry;
      if (isDeepStrictEqual(old, entries[indexes.length])) indexes.push(index);
      else {
        if (this.#kind === 'episode') conversations.add(old.conversation);
        this.#remove(index, old);
      }
    }
    for (const entry of entries.slice(indexes.length)) indexes.push(this.#append(entry));
    return indexes;
  }

  #append(entry: IndexEntry): number {
    const index = this.entries.push(entry) - 1;
    this.#live = withRoom(this.#live, index + 1);
    this.#live[index] = 1;
    this.#indexes.set(entry.id, index);
    this.#tally(entry, 1);
    this.#setColumns(index, entry);
    if (entry.conversation !== this.entries[index - 1]?.conversation)
      this.#labelCharacters += entry.conversation.length;
    if (this.#kind === 'episode') this.order.add(index);
    return index;
  }

  #remove(index: number, entry: IndexEntry): void {
    this.entries[index] = REMOVED;
    this.#live[index] = 0;
    if (this.#indexes.get(entry.id) === index) this.#indexes.delete(entry.id);
    this.#tally(entry, -1);
    this.#setColumns(index, REMOVED);
  }

  #setColumns(index: number, { length, traits, saidAt, speaker }: IndexEntry): void {
    this.columns.lengths[index] = length;
    this.columns.traits[index] = traits;
    this.columns.saidAt[index] = saidAt ?? Number.NaN;
    this.columns.speakers[index] = this.numberOfSpeaker(speaker);
  }

  /** Adds an entry to the totals, or subtracts it. A scope or a speaker is forgotten with its last entry. */
  #tally({ scope, speaker, length }: IndexEntry, change: 1 | -1): void {
    this.count += change;
    this.words += change * length;
    const inScope = (this.scopes.get(scope) ?? 0) + change;
    if (inScope > 0) this.scopes.set(scope, inScope);
    else this.scopes.delete(scope);

    if (!speaker) return;
    const known = this.#speakers.get(speaker);
    if (!known) {
      this.#speakers.set(speaker, { number: this.speakersSeen++, entries: 1 });
      this.speakers.set(speaker, topicTerms(speaker));
      return;
    }
    known.entries += change;
    if (known.entries > 0) return;
    this.#speakers.delete(speaker);
    this.speakers.delete(speaker);
  }

  #addVectors({ model, signs, owners }: Block, indexes: number[]): void {
    if (owners.length === 0) return;
    const width = signs.length / owners.length;
    const vectors = this.#vectors.get(`${width} ${model}`) ?? new BinaryVectors(width);
    this.#vectors.set(`${width} ${model}`, vectors);
    for (let start = 0, end = 1; start < owners.length; end++) {
      if (owners[end] === owners[start]) continue;
      vectors.add(indexes[owners[start] as number] as number, signs.subarray(start * width, end * width));
      start = end;
    }
  }
}

/** A longer silence ends a session, so a chat that runs for months is not one topic. */
const LONGEST_PAUSE_MS = 6 * 3_600_000;

interface Conversation {
  /** In order of arrival. */
  turns: number[];
  /** The turn with the highest position. */
  last: number;
}

/** Which messages follow one another. Entries are known by their indexes. */
class TurnOrder {
  /** For each entry, the turns before and after it in its session. */
  readonly previous: number[] = [];
  readonly next: number[] = [];
  /** For each entry, the number of its session: a stretch of one conversation without a long pause. */
  readonly session: number[] = [];
  /** One more than the highest number that a session has had. */
  sessions = 0;

  readonly #entries: IndexEntry[];
  readonly #conversations = new Map<string, Conversation>();
  readonly #unusedSessions: number[] = [];

  constructor(entries: IndexEntry[]) {
    this.#entries = entries;
  }

  get conversations(): number {
    return this.#conversations.size;
  }

  get sessionsInUse(): number {
    return this.sessions - this.#unusedSessions.length;
  }

  add(index: number): void {
    const entries = this.#entries;
    const entry = entries[index] as IndexEntry;
    const conversation = this.#conversations.get(entry.conversation) ?? { turns: [], last: NONE };
    if (conversation.turns.push(index) === 1) this.#conversations.set(entry.conversation, conversation);

    // An edited message arrives late, and goes back to its place.
    let [before, after] = [conversation.last, NONE];
    while (before !== NONE && (entries[before] as IndexEntry).position > entry.position) {
      after = before;
      before = this.previous[before] as number;
    }
    if (after === NONE) conversation.last = index;
    if (before !== NONE && !continues(entries[before] as IndexEntry, entry)) before = NONE;
    if (after !== NONE && !continues(entry, entries[after] as IndexEntry)) after = NONE;

    this.previous[index] = before;
    this.next[index] = after;
    if (before !== NONE) this.next[before] = index;
    if (after !== NONE) this.previous[after] = index;
    const neighbour = before === NONE ? after : before;
    this.session[index] =
      neighbour === NONE
        ? (this.#unusedSessions.pop() ?? this.sessions++)
        : (this.session[neighbour] as number);
  }

  /** Links a conversation again from those of its turns that are left, as a fresh load would. */
  relink(name: string, isLeft: (index: number) => boolean): void {
    const turns = this.#conversations.get(name)?.turns ?? [];
    this.#conversations.delete(name);
    for (const session of new Set(turns.map((index) => this.session[index] as number)))
      this.#unusedSessions.push(session);
    for (const index of turns) {
      this.previous[index] = NONE;
      this.next[index] = NONE;
      if (isLeft(index)) this.add(index);
    }
  }
}

/** Whether two messages are in one session. Without a conversation, they must also be from different speakers. */
function continues(earlier: IndexEntry, later: IndexEntry): boolean {
  const pause = Math.abs((later.saidAt ?? 0) - (earlier.saidAt ?? 0));
  if (earlier.scope !== later.scope || pause > LONGEST_PAUSE_MS) return false;
  const sameSpeaker =
    earlier.speaker === later.speaker && !((earlier.traits ^ later.traits) & Trait.byAssistant);
  return later.conversation !== '' || !sameSpeaker;
}
