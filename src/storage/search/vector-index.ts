import type { Database } from '../dialect.js';
import { inChunks } from '../in-chunks.js';
import { asBuffer, type Block, forModel, idsWithoutVectors, withSigns } from './block.js';
import { passageKey } from './passage-cache.js';
import type { ShelfKind } from './shelf.js';
import { quantize, signsOf } from './signs.js';
import { blocksHolding, incompleteBlocks, type Place, readBlock, writeBlocks } from './stored-blocks.js';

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
  kind: ShelfKind;
  block: number;
  ids: string[];
}

/** Vectors are a cache keyed by model. Their signs go into the blocks; the rest is read only for a shortlist. */
export class VectorIndex {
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
      passage: passageKey(passage.id, passage.part),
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

  async remove(transaction: Database, subject: string, ids: string[]): Promise<void> {
    await inChunks(ids, (chunk) =>
      transaction.deleteFrom('searchVectors').where('subject', '=', subject).where('id', 'in', chunk),
    );
  }
}
