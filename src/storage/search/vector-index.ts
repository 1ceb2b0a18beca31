import { LRUCache } from 'lru-cache';
import type { Database } from '../dialect.js';
import { inChunks } from '../in-chunks.js';
import { asBuffer, type Block, forModel, idsWithoutVectors, withSigns } from './block.js';
import { LONGEST_IDLE_MS } from './resident-shelves.js';
import type { Shelf, ShelfKind } from './shelf.js';
import { quantize, signsOf } from './signs.js';
import { blocksHolding, incompleteBlocks, type Place, readBlock, writeBlocks } from './stored-blocks.js';

/** One of the stretches into which a text is split for embedding. */
export interface PassageRef {
  id: string;
  part: number;
}

export interface EmbeddedPassage extends PassageRef {
  start: number;
  end: number;
  vector: Float32Array;
  tokenSigns?: Uint8Array;
}

export interface ComparedPassage {
  start: number;
  end: number;
  cosine: number;
  tokenSigns: Uint8Array;
}

/** Texts of one block that lack vectors. */
export interface Unembedded {
  kind: ShelfKind;
  block: number;
  ids: string[];
}

interface PassageRow {
  id: string;
  passage: string;
  spanStart: number;
  spanEnd: number;
  tokenSigns: Buffer;
  vector: Buffer;
}

/** Questions come back to the same passages, and reading them is a quarter of a search. This holds about 10,000. */
const RECENT_BYTES = 32 * 2 ** 20;

/** What a row's objects and keys take beside its buffers. */
const ROW_BYTES = 700;

/** Vectors are a cache keyed by model. Their signs go into the blocks; the rest is read only for a shortlist. */
export class VectorIndex {
  /** A row counts only for the shelf that it was read through: any removal, by any process, replaces the shelf. */
  readonly #recent = new LRUCache<string, PassageRow>({
    maxSize: RECENT_BYTES,
    sizeCalculation: ({ tokenSigns, vector }) => ROW_BYTES + tokenSigns.length + vector.length,
  });
  /** Empties it now and then, so that what another process erased can't linger. */
  #expiry: NodeJS.Timeout | undefined;

  /** The texts that have no vector from `model`: all of a subject's, or those among `only`. */
  async unembedded(
    database: Database,
    subject: string,
    model: string,
    only?: string[],
  ): Promise<Unembedded[]> {
    const blocks = await (only
      ? blocksHolding(database, subject, only)
      : incompleteBlocks(database, subject, model));
    const found: Unembedded[] = [];
    for (const { kind, number } of blocks) {
      const block = await readBlock({ database, subject, kind }, number);
      const lacking = block ? idsWithoutVectors(forModel(block, model)) : [];
      const ids = lacking.filter((id) => only?.includes(id) ?? true);
      if (ids.length > 0) found.push({ kind, block: number, ids });
    }
    return found;
  }

  /** Stores the vectors of texts in one block, all of a text's passages at once. */
  async put(place: Place, number: number, model: string, passages: EmbeddedPassage[]): Promise<void> {
    const block = await readBlock(place, number);
    if (block) await writeBlocks(place, [await this.attach(place, block, model, passages)], 'growth');
  }

  /** Passes over texts that were erased, or embedded by another process, while the model ran. */
  async attach(place: Place, stored: Block, model: string, offered: EmbeddedPassage[]): Promise<Block> {
    const { database, subject } = place;
    if (stored.model !== model && stored.owners.length > 0) {
      await this.remove(
        database,
        subject,
        stored.entries.map(({ id }) => id),
      );
    }
    const block = forModel(stored, model);
    const lacking = new Set(idsWithoutVectors(block));
    const passages = offered.filter(({ id }) => lacking.has(id));
    const rows = passages.map((passage) => ({
      subject,
      passage: passageKey(passage),
      id: passage.id,
      model,
      spanStart: passage.start,
      spanEnd: passage.end,
      tokenSigns: asBuffer(passage.tokenSigns ?? new Uint8Array()),
      vector: asBuffer(quantize(passage.vector)),
    }));
    await inChunks(rows, (chunk) => database.insertInto('searchVectors').values(chunk));
    return withSigns(
      block,
      passages.map(({ id, vector }) => ({ id, signs: signsOf(vector) })),
    );
  }

  /** Compares a query with one passage of each of some of a shelf's texts. The result is keyed by the text's id. */
  async compare(
    { database, subject, shelf }: { database: Database; subject: string; shelf: Shelf },
    query: { model: string; vector: Float32Array },
    passages: PassageRef[],
  ): Promise<Map<string, ComparedPassage>> {
    const prefix = `${shelf.serial} ${query.model} `;
    const kept: PassageRow[] = [];
    const missing: string[] = [];
    for (const key of passages.map(passageKey)) {
      const row = this.#recent.get(prefix + key);
      if (row) kept.push(row);
      else missing.push(key);
    }
    const read = await inChunks(missing, (chunk) =>
      database
        .selectFrom('searchVectors')
        .select(['id', 'passage', 'spanStart', 'spanEnd', 'tokenSigns', 'vector'])
        .where('subject', '=', subject)
        .where('passage', 'in', chunk)
        .where('model', '=', query.model),
    );
    for (const row of read) this.#recent.set(prefix + row.passage, row);
    this.#expiry ??= setTimeout(() => this.forget(), LONGEST_IDLE_MS).unref();
    return new Map(
      [...kept, ...read].map(({ id, spanStart, spanEnd, tokenSigns, vector }) => [
        id,
        { start: spanStart, end: spanEnd, cosine: cosine(vector, query.vector), tokenSigns },
      ]),
    );
  }

  /** Drops the passages that were kept in this process. */
  forget(): void {
    this.#recent.clear();
    clearTimeout(this.#expiry);
    this.#expiry = undefined;
  }

  async remove(transaction: Database, subject: string, ids: string[]): Promise<void> {
    this.forget();
    await inChunks(ids, (chunk) =>
      transaction.deleteFrom('searchVectors').where('subject', '=', subject).where('id', 'in', chunk),
    );
  }
}

function passageKey({ id, part }: PassageRef): string {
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
