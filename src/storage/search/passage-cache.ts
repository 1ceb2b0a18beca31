import { LRUCache } from 'lru-cache';
import type { Database } from '../dialect.js';
import { type Planning, preparedQuery } from '../prepared-query.js';
import type { IndexEntry } from './entry.js';
import type { Segment } from './segment.js';

/** About 10,000 passages. Searches often shortlist the same ones, and reading them is a large part of a search. */
const MOST_BYTES = 32 * 2 ** 20;

/** What a row's objects and keys take beside its buffers. */
const ROW_BYTES = 700;

/** A row's key is its segment's number times this, plus its entry's index. */
const SEGMENT_UNIT = 2 ** 26;

/** A passage of a text, with the vectors that one embedder gave it. */
export interface StoredPassage {
  /** The text's id. */
  id: string;
  part: number;
  model: string;
  start: number;
  end: number;
  vector: Int8Array;
  /** The binary vector of each token. */
  tokenSigns: Uint8Array;
}

/** The full vectors of the passages that searches have shortlisted, one for each text. */
export class PassageCache {
  readonly #rows = new LRUCache<number, StoredPassage>({
    maxSize: MOST_BYTES,
    sizeCalculation: ({ tokenSigns, vector }) => ROW_BYTES + tokenSigns.length + vector.length,
  });
  /** The segments that are kept up to date. Only their rows are cached, since nothing would drop another's. */
  readonly #segments = new Map<Segment, { base: number; drops: number }>();
  readonly #planning: Planning;
  #opened = 0;

  constructor(planning: Planning) {
    this.#planning = planning;
  }

  open(segment: Segment): void {
    if (!this.#segments.has(segment))
      this.#segments.set(segment, { base: this.#opened++ * SEGMENT_UNIT, drops: 0 });
  }

  /** Drops the rows of some of a segment's entries. */
  drop(segment: Segment, indexes: number[]): void {
    const known = this.#segments.get(segment);
    if (!known) return;
    known.drops++;
    for (const index of indexes) this.#rows.delete(known.base + index);
  }

  /** Drops all of a segment's rows. */
  close(segment: Segment): void {
    const known = this.#segments.get(segment);
    if (!known) return;
    known.drops++;
    this.#segments.delete(segment);
    for (const key of [...this.#rows.keys()])
      if (key - (key % SEGMENT_UNIT) === known.base) this.#rows.delete(key);
  }

  /** One passage of each of some of a segment's entries, by the entry's index. `parts` says which, for every entry. */
  async read(
    { database, subject, segment }: { database: Database; subject: string; segment: Segment },
    model: string,
    indexes: Iterable<number>,
    parts: Uint16Array,
  ): Promise<Map<number, StoredPassage>> {
    const known = this.#segments.get(segment);
    const found = new Map<number, StoredPassage>();
    const missing = new Map<string, number>();
    for (const index of indexes) {
      const [cached, part] = [known && this.#rows.get(known.base + index), parts[index] as number];
      if (cached?.part === part && cached.model === model) found.set(index, cached);
      else missing.set(passageKey((segment.entries[index] as IndexEntry).id, part), index);
    }
    if (missing.size === 0) return found;

    const drops = known?.drops;
    const rows = await readPassages(database, this.#planning, { subject, model, keys: [...missing.keys()] });
    // If the segment has changed meanwhile, a row may be of a text that is erased by now.
    const keeps = known !== undefined && known.drops === drops;
    for (const { passage: key, start, end, tokenSigns, vector: bytes } of rows) {
      const index = missing.get(key) as number;
      const [id, part] = [key.slice(0, key.lastIndexOf('/')), parts[index] as number];
      const vector = new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);
      const passage = { id, part, model, start, end, vector, tokenSigns };
      found.set(index, passage);
      if (keeps) this.#rows.set(known.base + index, passage);
    }
    return found;
  }
}

const readPassages = preparedQuery(
  (database, given: { subject: string; model: string; keys: string[] }, dialect) =>
    database
      .selectFrom('searchVectors')
      .select(['passage', 'spanStart as start', 'spanEnd as end', 'tokenSigns', 'vector'])
      .where('subject', '=', given.subject)
      .where(({ ref }) => dialect.isAmong(ref('passage'), dialect.listed(given.keys)))
      .where('model', '=', given.model),
);

export function passageKey(id: string, part: number): string {
  return `${id}/${part}`;
}

/** The cosine of a passage with a vector of length 1. */
export function cosineOf({ vector: stored }: StoredPassage, query: Float32Array): number {
  let product = 0;
  let squares = 0;
  for (let dimension = 0; dimension < stored.length; dimension++) {
    const value = stored[dimension] as number;
    product += value * (query[dimension] as number);
    squares += value * value;
  }
  return squares === 0 ? 0 : product / Math.sqrt(squares);
}
