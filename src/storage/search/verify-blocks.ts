import { isDeepStrictEqual } from 'node:util';
import { asBuffer, type Block } from './block.js';
import type { Analysed } from './entry.js';
import { withTexts } from './postings.js';
import { type Place, readBlock } from './stored-blocks.js';

/** Gives the ids that a shelf's blocks hold wrongly. `analyse` reads texts afresh, and leaves out those that should not be there. */
export async function* misindexedIds(
  place: Place,
  analyse: (ids: string[]) => Promise<Analysed[]>,
): AsyncGenerator<string> {
  const { database, subject, kind } = place;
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
    const block = (await readBlock(place, number)) as Block;
    const ids = block.entries.map(({ id }) => id);
    if (ids.length === 0) continue;
    if (unseen.get(number)?.count === ids.length) unseen.delete(number);
    else if (!unseen.has(number)) yield* ids;
    if (!holdsTexts(block, await analyse(ids)) || !(await hasItsVectors(place, block))) yield* ids;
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

async function hasItsVectors({ database, subject }: Place, { entries, owners }: Block): Promise<boolean> {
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
