import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Database } from '../dialect.js';
import { chunks, inChunks } from '../in-chunks.js';
import { asBuffer, type Block, decodeBlock, emptyBlock, encodeBlock } from './block.js';
import type { Analysed } from './entry.js';
import { withTexts } from './postings.js';
import type { SegmentKind } from './segment.js';

/** Where a segment is stored. */
export interface SegmentRef {
  database: Database;
  subject: string;
  kind: SegmentKind;
}

const BLOCKS_PER_STATEMENT = 16;

function blocksOf({ database, subject, kind }: SegmentRef) {
  return database
    .selectFrom('searchBlocks')
    .selectAll()
    .where('subject', '=', subject)
    .where('kind', '=', kind);
}

export async function readBlock(ref: SegmentRef, number: number): Promise<Block | undefined> {
  const row = await blocksOf(ref).where('number', '=', number).executeTakeFirst();
  return row && decodeBlock(row);
}

export async function readLastBlock(ref: SegmentRef): Promise<Block> {
  const row = await blocksOf(ref).orderBy('number', 'desc').limit(1).executeTakeFirst();
  return row ? decodeBlock(row) : emptyBlock(0);
}

interface BlockAddress {
  kind: SegmentKind;
  number: number;
}

/** The blocks that hold some texts, each once. */
export async function blocksHolding(
  database: Database,
  subject: string,
  ids: string[],
): Promise<BlockAddress[]> {
  const items = await inChunks(ids, (chunk) =>
    database
      .selectFrom('searchItems')
      .select(['kind', 'block as number'])
      .where('subject', '=', subject)
      .where('id', 'in', chunk),
  );
  return [...new Map(items.map((item) => [`${item.kind} ${item.number}`, item])).values()];
}

/** The blocks in which some text has no vector from `model`. */
export function incompleteBlocks(
  database: Database,
  subject: string,
  model: string,
): Promise<BlockAddress[]> {
  // Two ranges of the index, where "not equal" would visit every block.
  const where = (order: '<' | '>') =>
    database
      .selectFrom('searchBlocks')
      .select(['kind', 'number'])
      .where('subject', '=', subject)
      .where('completeFor', order, model)
      .where('entries', '!=', encodeBlock(emptyBlock(0)).entries);
  return where('<').unionAll(where('>')).execute();
}

/**
 * Saves blocks under the segment's next version, which is how other processes learn of them. A block that has lost
 * all its texts is saved too, or they would go on holding it.
 */
export async function writeBlocks(
  ref: SegmentRef,
  blocks: Block[],
  change: 'growth' | 'removal',
): Promise<void> {
  const { database, subject, kind } = ref;
  const generation = randomUUID();
  const { version } = await database
    .insertInto('searchShelves')
    .values({ subject, kind, generation, version: 1, removals: 0 })
    .onConflict((conflict) =>
      conflict.columns(['subject', 'kind']).doUpdateSet((row) => ({
        version: row('searchShelves.version', '+', 1),
        ...(change === 'removal' && { removals: row('searchShelves.removals', '+', 1) }),
      })),
    )
    .returning('version')
    .executeTakeFirstOrThrow();

  for (const chunk of chunks(blocks, BLOCKS_PER_STATEMENT)) {
    await database
      .deleteFrom('searchBlocks')
      .where('subject', '=', subject)
      .where('kind', '=', kind)
      .where(
        'number',
        'in',
        chunk.map(({ number }) => number),
      )
      .execute();
    const rows = chunk.map((block) => ({ subject, kind, version, ...encodeBlock(block) }));
    await database.insertInto('searchBlocks').values(rows).execute();
  }
}

/** Gives the ids that a segment's blocks hold wrongly. `analyse` reads texts afresh, and leaves out those that should not be there. */
export async function* misindexedIds(
  ref: SegmentRef,
  analyse: (ids: string[]) => Promise<Analysed[]>,
): AsyncGenerator<string> {
  const { database, subject, kind } = ref;
  const stored = await database
    .selectFrom('searchBlocks')
    .select('number')
    .where('subject', '=', subject)
    .where('kind', '=', kind)
    .execute();
  const expected = await database
    .selectFrom('searchItems')
    .select(({ fn }) => ['block', fn.countAll<number>().as('count'), fn.min('id').as('id')])
    .where('subject', '=', subject)
    .where('kind', '=', kind)
    .groupBy('block')
    .execute();
  const unseen = new Map(expected.map((row) => [row.block, row]));

  for (const { number } of stored) {
    const block = (await readBlock(ref, number)) as Block;
    const ids = block.entries.map(({ id }) => id);
    if (ids.length === 0) continue;
    if (unseen.get(number)?.count === ids.length) unseen.delete(number);
    else if (!unseen.has(number)) yield* ids;
    if (!holdsTexts(block, await analyse(ids)) || !(await hasItsVectors(ref, block))) yield* ids;
  }
  for (const { id } of unseen.values()) yield id;
}

function holdsTexts({ entries, postings }: Block, texts: Analysed[]): boolean {
  const byId = new Map(texts.map((text) => [text.entry.id, text]));
  const ordered = entries.flatMap(({ id }) => byId.get(id) ?? []);
  const fresh = withTexts(
    new Float64Array(),
    0,
    ordered.map(({ terms }) => terms),
  );
  return (
    isDeepStrictEqual(
      entries,
      ordered.map(({ entry }) => entry),
    ) && asBuffer(postings).equals(asBuffer(fresh))
  );
}

async function hasItsVectors(
  { database, subject }: SegmentRef,
  { entries, owners }: Block,
): Promise<boolean> {
  const { count } = await database
    .selectFrom('searchVectors')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where('subject', '=', subject)
    .where(
      'id',
      'in',
      entries.map(({ id }) => id),
    )
    .executeTakeFirstOrThrow();
  return count === owners.length;
}
