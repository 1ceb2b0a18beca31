import type { Database, Dialect } from '../dialect.js';
import { inChunks } from '../in-chunks.js';
import type { EpisodeRow } from '../tables.js';
import { appendTexts, type Block, withoutTexts } from './block.js';
import { type Analysed, analyseEpisodes, analyseMemory } from './entry.js';
import type { PassageCache } from './passage-cache.js';
import { ResidentShelves } from './resident-shelves.js';
import type { Shelf, ShelfKind } from './shelf.js';
import { type Place, readBlock, readLastBlock, writeBlocks } from './stored-blocks.js';
import { VectorIndex } from './vector-index.js';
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
  readonly #residents: ResidentShelves;
  /** The subjects from which the transaction under way has removed something. */
  readonly #removing = new Set<string>();

  constructor(dialect: Dialect) {
    this.#residents = new ResidentShelves(dialect);
    this.passages = this.#residents.passages;
  }

  /** The subject's episodes or memories as of now, whichever process wrote them. */
  async shelf(database: Database, subject: string, kind: ShelfKind): Promise<Shelf> {
    const [shelf] = await this.#residents.read(database, subject, [kind]);
    return shelf as Shelf;
  }

  /** Both, as of one moment. */
  async shelves(database: Database, subject: string): Promise<{ episodes: Shelf; memories: Shelf }> {
    const [episodes, memories] = (await this.#residents.read(database, subject, ['episode', 'memory'])) as [
      Shelf,
      Shelf,
    ];
    return { episodes, memories };
  }

  /** Takes what a transaction removed out of this process's memory, without waiting for the next search. */
  async afterCommit(database: Database, subject: string): Promise<void> {
    if (!this.#removing.delete(subject)) return;
    await this.#residents.purge(database, subject);
    forgetWords();
  }

  async addEpisodes(transaction: Database, subject: string, episodes: EpisodeRow[]): Promise<void> {
    if (episodes.length === 0) return;
    const place: Place = { database: transaction, subject, kind: 'episode' };
    await writeBlocks(place, await append(place, await analyseEpisodes(episodes)), 'growth');
  }

  /** Replaces whatever is indexed under these memories' ids. */
  async putMemories(transaction: Database, subject: string, memories: IndexedMemory[]): Promise<void> {
    if (memories.length === 0) return;
    const place: Place = { database: transaction, subject, kind: 'memory' };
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
    for (const block of await append(place, memories.map(analyseMemory)))
      blocks.push(model ? await this.vectors.attach(place, block, model, passages) : block);
    await writeBlocks(place, blocks, 'growth');
  }

  /** Forgets episodes and memories by id: terms, vectors and anything resident. */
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
      const place: Place = { database: transaction, subject, kind };
      for (const number of new Set(items.filter((item) => item.kind === kind).map(({ block }) => block))) {
        const block = await readBlock(place, number);
        if (block) await writeBlocks(place, [withoutTexts(block, removed)], 'removal');
      }
    }
    await this.vectors.remove(transaction, subject, ids);
    this.#removing.add(subject);
  }

  /** One for each of these subjects that has messages. It is replaced when a message is removed, and by `renew`. */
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

  /** Frees what is resident. */
  close(): void {
    this.#residents.clear();
  }
}

/** Gives texts their places at the end of a shelf, and returns the blocks to be written. */
async function append(place: Place, texts: Analysed[]): Promise<Block[]> {
  const { database, subject, kind } = place;
  const blocks = appendTexts(await readLastBlock(place), texts);
  const items = blocks
    .flatMap(({ number, entries }) => entries.map(({ id }) => ({ subject, id, kind, block: number })))
    .slice(-texts.length);
  await inChunks(items, (chunk) => database.insertInto('searchItems').values(chunk));
  return blocks;
}
