import { LRUCache } from 'lru-cache';
import type { Database } from '../dialect.js';
import { type Planning, preparedQuery } from '../prepared-query.js';
import type { SearchVectorRow } from '../tables.js';
import type { Entry } from './entry.js';
import type { Segment } from './segment.js';

/** Questions come back to the same passages, and reading them is a quarter of a search. This holds about 10,000. */
const MOST_BYTES = 32 * 2 ** 20;

/** What a row's objects and keys take beside its buffers. */
const ROW_BYTES = 700;

/** A row's key is its segment's number times this, plus its entry's index. */
const SEGMENT_UNIT = 2 ** 26;

export interface ComparedPassage {
  start: number;
  end: number;
  cosine: number;
  tokenSigns: Uint8Array;
}

type PassageRow = Omit<SearchVectorRow, 'subject'>;

/** The full vectors of the passages that searches have shortlisted, one for each text. */
export class PassageCache {
  readonly #rows = new LRUCache<number, PassageRow>({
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

  /** Compares a query with one passage of each of some of a segment's entries. The result is keyed by the text's id. */
  async compare(
    { database, subject, segment }: { database: Database; subject: string; segment: Segment },
    { model, vector }: { model: string; vector: Float32Array },
    passages: { index: number; part: number }[],
  ): Promise<Map<string, ComparedPassage>> {
    const known = this.#segments.get(segment);
    const rows: PassageRow[] = [];
    const missing: string[] = [];
    for (const { index, part } of passages) {
      const key = passageKey((segment.entries[index] as Entry).id, part);
      const row = known && this.#rows.get(known.base + index);
      if (row?.passage === key && row.model === model) rows.push(row);
      else missing.push(key);
    }

    if (missing.length > 0) {
      const drops = known?.drops;
      const read = await readPassages(database, this.#planning, { subject, model, keys: missing });
      // If the segment has changed meanwhile, a row may be of a text that is erased by now.
      const keeps = known !== undefined && known.drops === drops;
      for (const row of read) {
        rows.push(row);
        if (keeps && segment.indexOf(row.id) >= 0) this.#rows.set(known.base + segment.indexOf(row.id), row);
      }
    }
    return new Map(
      rows.map(({ id, spanStart, spanEnd, tokenSigns, vector: stored }) => [
        id,
        { start: spanStart, end: spanEnd, cosine: cosine(stored, vector), tokenSigns },
      ]),
    );
  }
}

const readPassages = preparedQuery(
  (database, given: { subject: string; model: string; keys: string[] }, dialect) =>
    database
      .selectFrom('searchVectors')
      .select(['id', 'passage', 'model', 'spanStart', 'spanEnd', 'tokenSigns', 'vector'])
      .where('subject', '=', given.subject)
      .where(({ ref }) => dialect.isAmong(ref('passage'), dialect.listed(given.keys)))
      .where('model', '=', given.model),
);

export function passageKey(id: string, part: number): string {
  return `${id}/${part}`;
}

/** `stored` has one signed byte a dimension, and `query` has length 1. */
function cosine({ buffer, byteOffset, length }: Buffer, query: Float32Array): number {
  const stored = new Int8Array(buffer, byteOffset, length);
  let product = 0;
  let squares = 0;
  for (let dimension = 0; dimension < length; dimension++) {
    const value = stored[dimension] as number;
    product += value * (query[dimension] as number);
    squares += value * value;
  }
  return squares === 0 ? 0 : product / Math.sqrt(squares);
}
