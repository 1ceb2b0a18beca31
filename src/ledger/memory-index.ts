import { earliestStart } from '../memory/rules/series.js';
import { inChunks } from '../storage/in-chunks.js';
import { shareEventLoop } from '../storage/share-event-loop.js';
import type { MemoryRow } from '../storage/tables.js';
import type { Binding } from './binding.js';
import { feedItemsOf } from './feed.js';
import { attributeKeyOf, claimKeyOf } from './keys.js';
import { selectFrom } from './queries.js';
import { conflictingIds, datingMoments, linkedIds, type MemoryRecord } from './records.js';
import { FOREVER } from './totals.js';
import { type UnitOfWork, withUnit } from './unit-of-work.js';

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
export async function derivedFromAny(binding: Binding, sourceIds: string[]): Promise<string[]> {
  const links = await inChunks(sourceIds, (ids) =>
    selectFrom(binding, 'links').select('fromId').where('toId', 'in', ids).where('type', '=', 'derived_from'),
  );
  return [...new Set(links.map(({ fromId }) => fromId))];
}

export type IndexColumns = Omit<MemoryRow, 'subject' | 'id' | 'scope' | 'awaitsUpkeep'>;

/** The row of a new memory. Refreshing the index then fills it from the changes and the evidence. */
export function blankRow(memory: Pick<MemoryRow, 'subject' | 'id' | 'scope'>): MemoryRow {
  return {
    ...memory,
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
    awaitsUpkeep: 1,
  };
}

/** What a memory's index row should hold. */
export async function indexOf(unit: UnitOfWork, record: MemoryRecord): Promise<IndexColumns> {
  const { head, changes, standing, moments } = record;
  const stale = await isStale(unit, record);
  const isOpen = head.state === 'active' && standing.held && standing.supersededBy === null && !stale;
  const times = moments.map(({ saidAt, recordedAt }) => saidAt ?? recordedAt);
  return {
    changeId: head.id,
    kind: head.statement.kind,
    state: head.state,
    claimKey: claimKeyOf(head.statement.claim),
    attributeKey: attributeKeyOf(head.statement),
    currentUntil: isOpen ? (standing.expiresAt ?? FOREVER) : 0,
    latestAt: times.reduce((latest, time) => Math.max(latest, time), times[0] ?? head.recordedAt),
    disputed: conflictingIds(record).length > 0 ? 1 : 0,
    stale: stale ? 1 : 0,
    knownFrom: changes.reduce((first, { recordedAt }) => Math.min(first, recordedAt), head.recordedAt),
    heldFrom: earliestStart(datingMoments(record)),
    timelineAt: timelineAt(record),
  };
}

/**
 * The date that the text gave, or else, for an event, when it was first mentioned. Superseded values stay on the
 * timeline.
 */
function timelineAt({ head, citations }: MemoryRecord): number | null {
  if (head.state === 'retracted' || head.basis === 'derived') return null;
  const support = citations.filter(
    ({ role, changeNumber }) => role !== 'context' && changeNumber >= head.groundedFrom,
  );
  const earliest = (column: 'validStart' | 'saidAt'): number | null =>
    support.flatMap((citation) => citation[column] ?? []).sort((a, b) => a - b)[0] ?? null;
  return earliest('validStart') ?? (head.statement.kind === 'event' ? earliest('saidAt') : null);
}

/**
 * Whether a source of an insight or summary has changed, moved to another scope, or been superseded by an uncited
 * memory.
 */
async function isStale(unit: UnitOfWork, { row: own, head }: MemoryRecord): Promise<boolean> {
  if (head.basis !== 'derived') return false;
  const cited = new Map(head.derivedFrom.map(({ memoryId, changeId }) => [memoryId, changeId]));
  const sources = await unit.records([...cited.keys()]);
  return sources.some(
    ({ row, head, standing: { supersededBy } }) =>
      row.stale === 1 ||
      row.scope !== own.scope ||
      head.id !== cited.get(row.id) ||
      (supersededBy !== null && !cited.has(supersededBy)),
  );
}
