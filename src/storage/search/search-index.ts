import type { Database, Dialect } from '../dialect.js';
import { inChunks } from '../in-chunks.js';
import type { Planning } from '../prepared-query.js';
import { shareEventLoop } from '../share-event-loop.js';
import type { EpisodeRow } from '../tables.js';
import { binarize, quantize } from './binary-vectors.js';
import {
  appendTexts,
  asBuffer,
  type Block,
  forModel,
  idsWithoutVectors,
  withBinaryVectors,
  withoutTexts,
} from './block.js';
import { type Analysed, analyseEpisodes, analyseMemory } from './entry.js';
import { type PassageCache, passageKey } from './passage-cache.js';
import type { Segment, SegmentKind } from './segment.js';
import { SegmentCache } from './segment-cache.js';
import {
  blocksHolding,
  incompleteBlocks,
  readBlock,
  readLastBlock,
  type SegmentRef,
  writeBlocks,
} from './stored-blocks.js';
import { forgetWords } from './words.js';

export interface IndexedMemory {
  id: string;
  scope: string;
  claim: string;
  /** The claim's vector, when the caller has it already. */
  embedded?: { model: string; vector: Float32Array };
}

const TABLES = ['searchShelves', 'searchBlocks', 'searchItems', 'searchVectors'] as const;

/**
 * Keeps text searchable. The ledger writes to it inside its own transactions, so the index is never behind.
 * It lives in ordinary rows, keyed by subject, which is why both databases rank alike.
 */
export class SearchIndex {
  readonly vectors = new VectorIndex();
  readonly passages: PassageCache;
  readonly planning: Planning;
  readonly #cache: SegmentCache;
  /** The subjects from which the transaction under way has removed something. */
  readonly #removing = new Set<string>();

  constructor(dialect: Dialect) {
    this.#cache = new SegmentCache(dialect);
    this.passages = this.#cache.passages;
    this.planning = this.#cache;
  }

  /** The subject's episodes or memories as of now, whichever process wrote them. */
  async segment(database: Database, subject: string, kind: SegmentKind): Promise<Segment> {
    const [segment] = await this.#cache.read(database, subject, [kind]);
    return segment as Segment;
  }

  /** Both, as of one moment. */
  async segments(database: Database, subject: string): Promise<{ episodes: Segment; memories: Segment }> {
    const [episodes, memories] = (await this.#cache.read(database, subject, ['episode', 'memory'])) as [
      Segment,
      Segment,
    ];
    return { episodes, memories };
  }

  /** Takes what a transaction removed out of this process's memory, without waiting for the next search. */
  async afterCommit(database: Database, subject: string): Promise<void> {
    if (!this.#removing.delete(subject)) return;
    await this.#cache.purge(database, subject);
    forgetWords();
  }

  async addEpisodes(transaction: Database, subject: string, episodes: EpisodeRow[]): Promise<void> {
    if (episodes.length === 0) return;
    const ref: SegmentRef = { database: transaction, subject, kind: 'episode' };
    await writeBlocks(ref, await append(ref, await analyseEpisodes(episodes)), 'growth');
  }

  /** Replaces whatever is indexed under these memories' ids. */
  async putMemories(transaction: Database, subject: string, memories: IndexedMemory[]): Promise<void> {
    if (memories.length === 0) return;
    const ref: SegmentRef = { database: transaction, subject, kind: 'memory' };
    await this.remove(
      transaction,
      subject,
      memories.map(({ id }) => id),
    );
    const passages = memories.flatMap(({ id, claim, embedded }) =>
      embedded ? { id, part: 0, start: 0, end: claim.length, ...embedded } : [],
    );
    const model = passages[0]?.model;
    const blocks: Block[] = [];
    for (const block of await append(ref, memories.map(analyseMemory)))
      blocks.push(model ? await this.vectors.attach(ref, block, model, passages) : block);
    await writeBlocks(ref, blocks, 'growth');
  }

  /** Forgets episodes and memories by id: terms, vectors and anything cached. */
  async remove(transaction: Database, subject: string, ids: string[]): Promise<void> {
    const items = await inChunks(ids, (chunk) =>
      transaction
        .deleteFrom('searchItems')
        .where('subject', '=', subject)
        .where('id', 'in', chunk)
        .returning(['kind', 'block']),
    );
    if (items.length === 0) return;

    const removed = new Set(ids);
    for (const kind of new Set(items.map((item) => item.kind))) {
      const ref: SegmentRef = { database: transaction, subject, kind };
      for (const number of new Set(items.filter((item) => item.kind === kind).map(({ block }) => block))) {
        const block = await readBlock(ref, number);
        if (block) await writeBlocks(ref, [withoutTexts(block, removed)], 'removal');
      }
    }
    await this.vectors.remove(transaction, subject, ids);
    this.#removing.add(subject);
  }

  /** A cache key for each of these subjects that has messages. It changes when a message is removed, and on `renew`. */
  async generations(database: Database, subjects: string[]): Promise<string[]> {
    const rows = await database
      .selectFrom('searchShelves')
      .select(['generation', 'removals'])
      .where('subject', 'in', subjects)
      .where('kind', '=', 'episode')
      .execute();
    return rows.map(({ generation, removals }) => `${generation} ${removals}`);
  }

  /** Has every process drop the contexts that it built from a subject. */
  renew(transaction: Database, subject: string): Promise<void> {
    return writeBlocks({ database: transaction, subject, kind: 'episode' }, [], 'removal');
  }

  /** Forgets a whole subject. */
  async clear(transaction: Database, subject: string): Promise<void> {
    for (const table of TABLES) await transaction.deleteFrom(table).where('subject', '=', subject).execute();
    this.#removing.add(subject);
  }

  /** Frees what is cached. */
  close(): void {
    this.#cache.clear();
  }
}

/** Gives texts their places at the end of a segment, and returns the blocks to be written. */
async function append(ref: SegmentRef, texts: Analysed[]): Promise<Block[]> {
  const { database, subject, kind } = ref;
  const blocks: Block[] = [];
  for (const block of appendTexts(await readLastBlock(ref), texts)) {
    blocks.push(block);
    await shareEventLoop();
  }
  const items = blocks
    .flatMap(({ number, entries }) => entries.map(({ id }) => ({ subject, id, kind, block: number })))
    .slice(-texts.length);
  await inChunks(items, (chunk) => database.insertInto('searchItems').values(chunk));
  return blocks;
}

/** One of the stretches into which a text is split for embedding. */
export interface EmbeddedPassage {
  id: string;
  part: number;
  start: number;
  end: number;
  vector: Float32Array;
  tokenSigns?: Uint8Array;
}

/** Texts of one block that lack vectors. */
export interface Unembedded {
  kind: SegmentKind;
  block: number;
  ids: string[];
}

/** Vectors are a cache keyed by model. Binary vectors go into the blocks, and full ones are read only for a shortlist. */
class VectorIndex {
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
  async put(ref: SegmentRef, number: number, model: string, passages: EmbeddedPassage[]): Promise<void> {
    const block = await readBlock(ref, number);
    if (block) await writeBlocks(ref, [await this.attach(ref, block, model, passages)], 'growth');
  }

  /** Passes over texts that were erased, or embedded by another process, while the model ran. */
  async attach(ref: SegmentRef, stored: Block, model: string, offered: EmbeddedPassage[]): Promise<Block> {
    const { database, subject } = ref;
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
    const toRow = (passage: EmbeddedPassage) => ({
      subject,
      passage: passageKey(passage.id, passage.part),
      id: passage.id,
      model,
      spanStart: passage.start,
      spanEnd: passage.end,
      tokenSigns: asBuffer(passage.tokenSigns ?? new Uint8Array()),
      vector: asBuffer(quantize(passage.vector)),
    });
    await inChunks(passages, (chunk) => database.insertInto('searchVectors').values(chunk.map(toRow)));
    return withBinaryVectors(
      block,
      passages.map(({ id, vector }) => ({ id, signs: binarize(vector) })),
    );
  }

  async remove(transaction: Database, subject: string, ids: string[]): Promise<void> {
    await inChunks(ids, (chunk) =>
      transaction.deleteFrom('searchVectors').where('subject', '=', subject).where('id', 'in', chunk),
    );
  }
}
