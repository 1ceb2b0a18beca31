import { inChunks } from '../../storage/in-chunks.js';
import type { MemoryRow } from '../../storage/tables.js';
import { asOwner, type Binding } from '../binding.js';
import { appendToFeed, feedItemsOf, type NewFeedItem } from '../feed/write-feed.js';
import { linkedIds, type MemoryRecord, readRecords } from '../records/read-records.js';
import { bumpRevision } from '../revision.js';
import { rankMemories, unrankMemories } from '../surfaces/prominent-memories.js';
import { type IndexColumns, indexOf } from './index-of.js';

/** Makes the row of a new memory. `refreshIndex` then fills it from the changes and the evidence. */
export async function insertMemory(
  { database, subject }: Binding,
  memory: Pick<MemoryRow, 'id' | 'scope'>,
): Promise<void> {
  const blank: IndexColumns = {
    changeId: '',
    kind: 'fact',
    state: 'active',
    claimKey: '',
    attributeKey: null,
    currentUntil: 0,
    latestAt: 0,
    disputed: 0,
    stale: 0,
    knownFrom: 0,
    heldFrom: 0,
    timelineAt: null,
  };
  await database
    .insertInto('memories')
    .values({ subject, ...memory, ...blank })
    .execute();
}

/** Recomputes the index rows of some memories, their rivals, and whatever was derived from either. */
export async function refreshIndex(scoped: Binding, memoryIds: string[]): Promise<void> {
  const binding = asOwner(scoped);
  const changed = await readRecords(binding, [...new Set(memoryIds)]);
  const done = new Set(memoryIds);
  const rivalIds = changed.flatMap((record) => [
    ...linkedIds(record, 'supersedes'),
    ...linkedIds(record, 'contradicts'),
  ]);
  const rivals = await readRecords(
    binding,
    [...new Set(rivalIds)].filter((id) => !done.has(id)),
  );

  for (let wave = [...changed, ...rivals]; wave.length > 0; ) {
    const moved = await saveIndexes(binding, wave);
    wave = await readRecords(binding, await derivedFromAny(binding, moved));
  }
  await bumpRevision(
    binding,
    changed.map(({ row }) => row.scope),
  );
}

/** The memories that were derived from any of these. */
export async function derivedFromAny({ database, subject }: Binding, sourceIds: string[]): Promise<string[]> {
  const links = await inChunks(sourceIds, (ids) =>
    database
      .selectFrom('links')
      .select('fromId')
      .where('subject', '=', subject)
      .where('toId', 'in', ids)
      .where('type', '=', 'derived_from'),
  );
  return [...new Set(links.map(({ fromId }) => fromId))];
}

/** Gives the ids of the memories whose rows were out of date. */
async function saveIndexes(binding: Binding, records: MemoryRecord[]): Promise<string[]> {
  const moved: string[] = [];
  const open: MemoryRecord[] = [];
  const closed: string[] = [];
  const items: NewFeedItem[] = [];
  for (const record of records) {
    const { row } = record;
    const index = await indexOf(binding, record);
    if (index.currentUntil > 0) open.push(record);
    else if (row.currentUntil > 0) closed.push(row.id);
    if (Object.entries(index).every(([column, value]) => row[column as keyof IndexColumns] === value))
      continue;
    await binding.database
      .updateTable('memories')
      .set(index)
      .where('subject', '=', binding.subject)
      .where('id', '=', row.id)
      .execute();
    moved.push(row.id);
    items.push(...feedItemsOf(row, { ...row, ...index }));
  }
  await appendToFeed(binding, items);
  await rankMemories(binding, open);
  await unrankMemories(binding, closed);
  return moved;
}
