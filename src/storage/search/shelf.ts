import type { Block } from './block.js';
import { type Entry, Trait } from './entry.js';
import { forEachPosting, termKey } from './postings.js';
import { asIntegers, CosineEstimator, signBytes } from './signs.js';
import { topicTerms } from './words.js';

export type ShelfKind = 'episode' | 'memory';

/** Stands for no neighbour. */
export const NONE = -1;

/** A longer silence ends a sitting, so a chat that runs for months is not one topic. */
const LONGEST_PAUSE_MS = 6 * 3_600_000;

/** What these take on the heap beside their text and arrays, as measured. */
const BYTES = { shelf: 3_000, block: 1_000, entry: 260, label: 100, character: 2 };

export interface Closeness {
  /** For each entry, the estimated cosine of its closest passage. NaN where it has no vector. */
  cosines: Float32Array;
  /** Which of its passages that is. */
  parts: Uint16Array;
}

/** A block, and the index of its first entry. */
interface Held {
  first: number;
  block: Block;
}

/**
 * A subject's episodes, or its memories, resident in this process. It only ever grows, so an entry's index
 * stays valid while a search awaits; after a removal, a new shelf takes its place.
 */
export class Shelf {
  static #made = 0;
  readonly serial = Shelf.#made++;
  readonly entries: Entry[] = [];
  /** For each entry, the turns before and after it in its sitting. */
  readonly previous: number[] = [];
  readonly next: number[] = [];
  /** For each entry, the number of its sitting: a stretch of one conversation without a long pause. */
  readonly sitting: number[] = [];
  /** Each speaker's name, with its terms. */
  readonly speakers = new Map<string, string[]>();
  readonly scopes = new Set<string>();
  sittings = 0;
  /** The sum of the entries' lengths. */
  words = 0;
  /** About how much memory it holds. */
  bytes: number = BYTES.shelf;

  readonly #blocks = new Map<number, Held>();
  readonly #blockOf: Held[] = [];
  readonly #lastTurns = new Map<string, number>();
  readonly #indexes = new Map<string, number>();

  /** Takes in a new block, or a later state of a known one. Blocks must come in order. */
  absorb(block: Block): void {
    const known = this.#blocks.get(block.number);
    const held = known ?? { first: this.entries.length, block };
    const fresh = block.entries.slice(this.entries.length - held.first);
    this.bytes += blockBytes(block) - (known ? blockBytes(known.block) : 0) + entryBytes(fresh);
    held.block = { ...block, entries: [] };
    this.#blocks.set(block.number, held);
    for (const entry of fresh) {
      this.#append(entry);
      this.#blockOf.push(held);
    }
  }

  indexOf(id: string): number {
    return this.#indexes.get(id) ?? NONE;
  }

  forEachMatch(term: string, visit: (index: number, count: number) => void): void {
    const key = termKey(term);
    for (const { first, block } of this.#blocks.values()) {
      forEachPosting(block.postings, key, (slot, count) => visit(first + slot, count));
    }
  }

  /** The signs of one of an entry's passages. It must have a vector. */
  signsAt(index: number, part: number): Uint8Array {
    const { first, block } = this.#blockOf[index] as Held;
    const width = block.signs.length / block.owners.length;
    const start = (block.owners.indexOf(index - first) + part) * width;
    return block.signs.subarray(start, start + width);
  }

  /** Compares a vector with every passage of the entries that `wanted` marks. */
  closeness(query: { model: string; vector: Float32Array } | undefined, wanted: Uint8Array): Closeness {
    const cosines = new Float32Array(wanted.length).fill(Number.NaN);
    const parts = new Uint16Array(wanted.length);
    if (!query || wanted.length === 0) return { cosines, parts };
    const { model, vector } = query;
    const estimator = new CosineEstimator(vector);
    for (const { first, block } of this.#blocks.values()) {
      const { owners, signs } = block;
      if (block.model !== model || signs.length !== owners.length * signBytes(vector.length)) continue;
      const rows = asIntegers(signs);
      for (let passage = 0, part = 0; passage < owners.length; passage++) {
        part = passage > 0 && owners[passage] === owners[passage - 1] ? part + 1 : 0;
        const index = first + (owners[passage] as number);
        if (!wanted[index]) continue;
        const cosine = estimator.estimate(rows, passage);
        if (part === 0 || cosine > (cosines[index] as number)) {
          cosines[index] = cosine;
          parts[index] = part;
        }
      }
    }
    return { cosines, parts };
  }

  #append(entry: Entry): void {
    const index = this.entries.push(entry) - 1;
    this.#indexes.set(entry.id, index);
    this.words += entry.length;
    this.scopes.add(entry.scope);
    if (entry.speaker && !this.speakers.has(entry.speaker))
      this.speakers.set(entry.speaker, topicTerms(entry.speaker));

    // An edited message arrives late, and goes back to its place.
    let before = this.#lastTurns.get(entry.conversation) ?? NONE;
    let after = NONE;
    while (before !== NONE && (this.entries[before] as Entry).position > entry.position) {
      after = before;
      before = this.previous[before] as number;
    }
    if (after === NONE) this.#lastTurns.set(entry.conversation, index);
    if (before !== NONE && !continues(this.entries[before] as Entry, entry)) before = NONE;
    if (after !== NONE && !continues(entry, this.entries[after] as Entry)) after = NONE;

    this.previous.push(before);
    this.next.push(after);
    if (before !== NONE) this.next[before] = index;
    if (after !== NONE) this.previous[after] = index;
    const neighbour = before === NONE ? after : before;
    this.sitting.push(neighbour === NONE ? this.sittings++ : (this.sitting[neighbour] as number));
  }
}

function blockBytes({ postings, signs, owners }: Block): number {
  return BYTES.block + postings.byteLength + signs.length + owners.length;
}

/** Entries that were decoded together share their labels. */
function entryBytes(entries: Entry[]): number {
  const labels = new Set<string>();
  for (const { scope, conversation, speaker } of entries) labels.add(scope).add(conversation).add(speaker);
  let bytes = BYTES.entry * entries.length;
  for (const label of labels) bytes += BYTES.label + BYTES.character * label.length;
  return bytes;
}

/** Outside a conversation, only a change of voice shows that one message answers another. */
function continues(earlier: Entry, later: Entry): boolean {
  const pause = Math.abs((later.saidAt ?? 0) - (earlier.saidAt ?? 0));
  if (earlier.scope !== later.scope || pause > LONGEST_PAUSE_MS) return false;
  const sameVoice =
    earlier.speaker === later.speaker && !((earlier.traits ^ later.traits) & Trait.byAssistant);
  return later.conversation !== '' || !sameVoice;
}
