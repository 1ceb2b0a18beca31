import { inChunks } from '../../storage/in-chunks.js';
import { shareEventLoop } from '../../storage/share-event-loop.js';
import type { Binding } from '../binding.js';
import { feedItemsOf } from '../feed/write-feed.js';
import { linkedIds, type MemoryRecord } from '../records/read-records.js';
import { type UnitOfWork, withUnit } from '../unit-of-work.js';
import { type IndexColumns, indexOf } from './index-of.js';

/** Recomputes the index rows of some memories, their rivals, and whatever was derived from either. */
export function refreshIndex(binding: Binding, memoryIds: string[]): Promise<void> {
  return withUnit(binding, (unit) => refreshInUnit(unit, memoryIds));
}

export async function refreshInUnit(unit: UnitOfWork, memoryIds: string[]): Promise<void> {
  const changed = await unit.records([...new Set(memoryIds)]);
  const done = new Set(memoryIds);
  const rivalIds = changed.flatMap((record) => [
    ...linkedIds(record, 'supersedes'),
    ...linkedIds(record, 'contradicts'),
  ]);
  const rivals = await unit.records([...new Set(rivalIds)].filter((id) => !done.has(id)));

  for (let wave = [...changed, ...rivals]; wave.length > 0; )
    wave = await unit.records(await unit.derivedFrom(await saveIndexes(unit, wave)));
  for (const { row } of changed) unit.touchScope(row.scope);
}

/** Gives the ids of the memories whose rows were out of date. */
async function saveIndexes(unit: UnitOfWork, records: MemoryRecord[]): Promise<string[]> {
  const moved: string[] = [];
  for (const record of records) {
    await shareEventLoop();
    const { row } = record;
    const index = await indexOf(unit, record);
    unit.refreshed.add(row.id);
    if (Object.entries(index).every(([column, value]) => row[column as keyof IndexColumns] === value))
      continue;
    unit.saveRow({ ...row, ...index });
    unit.appendToFeed(...feedItemsOf(row, { ...row, ...index }));
    moved.push(row.id);
  }
  return moved;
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
