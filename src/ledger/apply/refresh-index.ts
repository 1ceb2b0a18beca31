import { inChunks } from '../../storage/in-chunks.js';
import type { MemoryRow } from '../../storage/tables.js';
import { asOwner, type Binding } from '../binding.js';
import { attributeKeyOf, claimKeyOf } from '../keys.js';
import { conflictingIds, linkedIds, type MemoryRecord, readRecords } from '../records/read-records.js';
import { bumpRevision } from '../revision.js';
import { rankMemories, unrankMemories } from '../surfaces/prominent-memories.js';

const FOR_EVER = Number.MAX_SAFE_INTEGER;

export type IndexColumns = Omit<MemoryRow, 'subject' | 'id' | 'scope'>;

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
    updatedAt: 0,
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

/** What a memory's index row should hold. */
export async function indexOf(binding: Binding, record: MemoryRecord): Promise<IndexColumns> {
  const { head, standing, moments } = record;
  const stale = await isStale(binding, record);
  const isOpen = head.state === 'active' && standing.held && standing.supersededBy === null && !stale;
  const times = moments.map(({ saidAt, recordedAt }) => saidAt ?? recordedAt);
  return {
    changeId: head.id,
    kind: head.statement.kind,
    state: head.state,
    claimKey: claimKeyOf(head.statement.claim),
    attributeKey: attributeKeyOf(head.statement),
    currentUntil: isOpen ? (standing.expiresAt ?? FOR_EVER) : 0,
    latestAt: times.reduce((latest, time) => Math.max(latest, time), times[0] ?? head.recordedAt),
    disputed: conflictingIds(record).length > 0 ? 1 : 0,
    stale: stale ? 1 : 0,
    updatedAt: head.recordedAt,
  };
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
  }
  await rankMemories(binding, open);
  await unrankMemories(binding, closed);
  return moved;
}

/** A source has changed or left the scope, or has been superseded by a value that the insight or summary knew nothing of. */
async function isStale(binding: Binding, { row: own, head }: MemoryRecord): Promise<boolean> {
  if (head.basis !== 'derived') return false;
  const cited = new Map(head.derivedFrom.map(({ memoryId, changeId }) => [memoryId, changeId]));
  const sources = await readRecords(binding, [...cited.keys()]);
  return sources.some(
    ({ row, head, standing: { supersededBy } }) =>
      row.stale === 1 ||
      row.scope !== own.scope ||
      head.id !== cited.get(row.id) ||
      (supersededBy !== null && !cited.has(supersededBy)),
  );
}
