/**
 * An inverted index as one sorted array. Each number packs a term's 37-bit hash, the slot of a text that has
 * the term (8 bits) and how often it has it (8 bits). It is searched as it is stored, with no parsing.
 */
export type Postings = Float64Array;

const SLOT_UNIT = 256;
const TERM_UNIT = 256 * SLOT_UNIT;
const HIGHEST_COUNT = SLOT_UNIT - 1;

/** The lowest posting that a term can have. Part of the stored format. */
function termKey(term: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < term.length; index++) {
    const unit = term.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ unit, 0x85ebca6b);
  }
  return ((high >>> 27) * 2 ** 32 + (low >>> 0)) * TERM_UNIT;
}

/** Adds texts, each given as its terms' counts, in the slots from `firstSlot` on. */
export function withTexts(postings: Postings, firstSlot: number, texts: Map<string, number>[]): Postings {
  const joined = new Float64Array(texts.reduce((total, terms) => total + terms.size, postings.length));
  joined.set(postings);
  let next = postings.length;
  texts.forEach((terms, offset) => {
    for (const [term, count] of terms) {
      joined[next++] = termKey(term) + (firstSlot + offset) * SLOT_UNIT + Math.min(count, HIGHEST_COUNT);
    }
  });
  return joined.sort();
}

/** Moves each text to `newSlots[slot]`, which must keep their order, and drops those sent to -1. */
export function withSlots(postings: Postings, newSlots: number[]): Postings {
  const moved: number[] = [];
  for (const posting of postings) {
    const slot = (posting % TERM_UNIT) >> 8;
    const newSlot = newSlots[slot] ?? -1;
    if (newSlot >= 0) moved.push(posting + (newSlot - slot) * SLOT_UNIT);
  }
  return Float64Array.from(moved);
}

/** A block's postings, and for each of its slots the entry's index in the whole index. */
export interface BlockPostings {
  number: number;
  postings: Postings;
  indexes: number[];
}

/** Up to this many blocks are merged into one hash table. With 128 texts in each, a table's slots fit 16 bits. */
const BLOCKS_PER_TABLE = 128;

/** A table of fewer blocks would take more memory than they do. */
const FEWEST_BLOCKS_PER_TABLE = 16;

/** A merge costs as much as hundreds of look-ups, so it is put off until there have been that many. */
const LOOKUPS_PER_MERGE = 256;

/** Past this many blocks, they are merged as they arrive. */
const MOST_UNMERGED = 4 * BLOCKS_PER_TABLE;

/** The postings of many blocks. A look-up costs a search in each block, so the blocks of a large index are merged. */
export class InvertedIndex {
  readonly #unmerged = new Map<number, BlockPostings>();
  #tables: PostingTable[] = [];
  #lookups = 0;

  get bytes(): number {
    let bytes = this.#tables.reduce((sum, table) => sum + table.bytes, 0);
    for (const { postings } of this.#unmerged.values()) bytes += postings.byteLength;
    return bytes;
  }

  /** Adds blocks, in place of those with the same numbers. */
  put(blocks: BlockPostings[]): void {
    const numbers = blocks.map(({ number }) => number);
    for (const table of this.#tables) table.drop(numbers);
    this.#tables = this.#tables.filter(({ isEmpty }) => !isEmpty);
    for (const block of blocks) this.#unmerged.set(block.number, block);
    while (this.#unmerged.size > MOST_UNMERGED) this.#merge();
  }

  /** Merges the oldest blocks. The last is left out, since it is the one that grows. */
  #merge(): void {
    if (this.#unmerged.size <= FEWEST_BLOCKS_PER_TABLE) return;
    const merged = [...this.#unmerged.values()]
      .sort((a, b) => a.number - b.number)
      .slice(0, Math.min(BLOCKS_PER_TABLE, this.#unmerged.size - 1));
    this.#tables.push(new PostingTable(merged));
    for (const { number } of merged) this.#unmerged.delete(number);
  }

  forEachMatch(term: string, visit: (index: number, count: number) => void): void {
    if (++this.#lookups % LOOKUPS_PER_MERGE === 0) this.#merge();
    const key = termKey(term);
    for (const table of this.#tables) table.forEachMatch(key, visit);
    for (const { postings, indexes } of this.#unmerged.values()) {
      for (let at = lowerBound(postings, key); at < postings.length; at++) {
        const rest = (postings[at] as number) - key;
        if (rest >= TERM_UNIT) break;
        visit(indexes[rest >> 8] as number, rest & HIGHEST_COUNT);
      }
    }
  }
}

function lowerBound(postings: Postings, key: number): number {
  let [low, high] = [0, postings.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((postings[middle] as number) < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The first 16 bits of a term's hash choose its bucket, which leaves 21 to be stored. */
const BUCKETS = 2 ** 16;
const BUCKET_UNIT = 2 ** 21 * TERM_UNIT;

/** The postings of some blocks as one hash table, built by a counting sort. */
class PostingTable {
  /** Where each bucket's postings begin, and the last one's end. */
  readonly #starts = new Uint32Array(BUCKETS + 1);
  /** For each posting, the rest of its term's hash and then its count (8 bits). */
  readonly #terms: Uint32Array;
  /** For each posting, its place in `#indexes`. */
  readonly #slots: Uint16Array;
  readonly #indexes: Int32Array;
  readonly #slotsOfBlocks = new Map<number, { start: number; end: number }>();

  constructor(blocks: BlockPostings[]) {
    const starts = this.#starts;
    for (const { postings } of blocks) {
      for (let at = 0; at < postings.length; at++)
        (starts[Math.floor((postings[at] as number) / BUCKET_UNIT) + 1] as number)++;
    }
    for (let bucket = 1; bucket <= BUCKETS; bucket++)
      (starts[bucket] as number) += starts[bucket - 1] as number;

    const terms = new Uint32Array(starts[BUCKETS] as number);
    const slots = new Uint16Array(terms.length);
    const next = starts.slice();
    let start = 0;
    for (const { number, postings, indexes } of blocks) {
      for (let at = 0; at < postings.length; at++) {
        const bucket = Math.floor((postings[at] as number) / BUCKET_UNIT);
        const rest = (postings[at] as number) - bucket * BUCKET_UNIT;
        const hash = Math.floor(rest / TERM_UNIT);
        const slotAndCount = rest - hash * TERM_UNIT;
        const place = (next[bucket] as number)++;
        terms[place] = (hash << 8) | (slotAndCount & HIGHEST_COUNT);
        slots[place] = start + (slotAndCount >> 8);
      }
      this.#slotsOfBlocks.set(number, { start, end: start + indexes.length });
      start += indexes.length;
    }
    this.#terms = terms;
    this.#slots = slots;
    this.#indexes = Int32Array.from(blocks.flatMap(({ indexes }) => indexes));
  }

  get bytes(): number {
    return [this.#starts, this.#terms, this.#slots, this.#indexes].reduce(
      (sum, array) => sum + array.byteLength,
      0,
    );
  }

  get isEmpty(): boolean {
    return this.#slotsOfBlocks.size === 0;
  }

  forEachMatch(key: number, visit: (index: number, count: number) => void): void {
    const [terms, slots, indexes] = [this.#terms, this.#slots, this.#indexes];
    const bucket = Math.floor(key / BUCKET_UNIT);
    const hash = ((key - bucket * BUCKET_UNIT) / TERM_UNIT) | 0;
    const end = this.#starts[bucket + 1] as number;
    for (let at = this.#starts[bucket] as number; at < end; at++) {
      const term = terms[at] as number;
      if (term >>> 8 === hash) visit(indexes[slots[at] as number] as number, term & HIGHEST_COUNT);
    }
  }

  /** Overwrites the postings of those of these blocks that it holds. */
  drop(numbers: number[]): void {
    const ranges = numbers.flatMap((number) => this.#slotsOfBlocks.get(number) ?? []);
    if (ranges.length === 0) return;
    for (const number of numbers) this.#slotsOfBlocks.delete(number);
    const dropped = new Uint8Array(this.#indexes.length);
    for (const { start, end } of ranges) dropped.fill(1, start, end);

    const [starts, terms, slots] = [this.#starts, this.#terms, this.#slots];
    let kept = 0;
    for (let bucket = 1, at = 0; bucket <= BUCKETS; bucket++) {
      for (const end = starts[bucket] as number; at < end; at++) {
        if (dropped[slots[at] as number]) continue;
        terms[kept] = terms[at] as number;
        slots[kept++] = slots[at] as number;
      }
      starts[bucket] = kept;
    }
    terms.fill(0, kept);
    slots.fill(0, kept);
  }
}
