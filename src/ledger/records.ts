import { groupBy } from '../memory/collections.js';
import { SedimentError } from '../memory/errors.js';
import type { ChangeRef } from '../memory/records/memory.js';
import type { Statement } from '../memory/records/statement.js';
import { bySaying, type Moment, type Standing, standingOf } from '../memory/rules/series.js';
import { chunks, inChunks } from '../storage/in-chunks.js';
import type { IndexedMemory } from '../storage/search/search-index.js';
import type { ChangeRow, LinkRow, MemoryRow } from '../storage/tables.js';
import { type Binding, canSee, nowMs } from './binding.js';
import { type Citation, readCitations, toMoment } from './citations.js';
import { selectFrom } from './queries.js';

/** The point in time from which memories are read. All times are in milliseconds. */
export interface View {
  /** Defaults to the clock. */
  now?: number;
  /** What was true then. */
  asOf?: number;
  /** What the store held then. */
  knownAt?: number;
}

export type Change = Omit<ChangeRow, 'statement' | 'derivedFrom'> & {
  statement: Statement;
  derivedFrom: ChangeRef[];
};

/** All that the ledger holds on one memory, as seen from a view. */
export interface MemoryRecord {
  row: MemoryRow;
  /** Oldest first. */
  changes: Change[];
  head: Change;
  citations: Citation[];
  /** Whether the head has evidence from a message that has not been withdrawn. */
  supported: boolean;
  moments: Moment[];
  links: LinkRow[];
  standing: Standing;
}

/** The rows of some memories, by memory id. `citations` also has those of each value that they supersede or follow. */
export interface MemoryRows {
  memories: Map<string, MemoryRow>;
  changes: Map<string, Change[]>;
  links: Map<string, LinkRow[]>;
  citations: Map<string, Citation[]>;
}

/** The memories that the binding may see, in the order of `ids`. */
export async function readRecords(binding: Binding, ids: string[], view: View = {}): Promise<MemoryRecord[]> {
  const now = view.now ?? view.knownAt ?? nowMs(binding);
  const records: MemoryRecord[] = [];
  for (const chunk of chunks(ids)) {
    const rows = await readMemoryRows(binding, chunk);
    records.push(...chunk.flatMap((id) => toRecord(rows, id, { ...view, now }) ?? []));
  }
  return records;
}

export async function readMemoryRows(binding: Binding, ids: string[]): Promise<MemoryRows> {
  const found = await inChunks([...new Set(ids)], (chunk) =>
    selectFrom(binding, 'memories').selectAll().where('id', 'in', chunk),
  );
  const memories = new Map(found.filter(({ scope }) => canSee(binding, scope)).map((row) => [row.id, row]));
  const visibleIds = [...memories.keys()];
  const changes = await inChunks(visibleIds, (chunk) =>
    selectFrom(binding, 'changes').selectAll().where('memoryId', 'in', chunk),
  );
  const links = await inChunks(visibleIds, (chunk) =>
    selectFrom(binding, 'links').selectAll().where('fromId', 'in', chunk),
  );
  const rivalIds = links.flatMap(({ type, toId }) => (type === 'supersedes' ? toId : []));
  const citations = await readCitations(binding, [...new Set([...visibleIds, ...rivalIds])]);
  return {
    memories,
    changes: groupBy(changes.sort((a, b) => a.number - b.number).map(toChange), ({ memoryId }) => memoryId),
    links: groupBy(links, ({ fromId }) => fromId),
    citations: groupBy(citations, ({ memoryId }) => memoryId),
  };
}

/** Works out a memory's standing from its rows. Undefined if it didn't exist in the view. */
export function toRecord(
  rows: MemoryRows,
  id: string,
  { now, asOf, knownAt = Infinity }: View & { now: number },
): MemoryRecord | undefined {
  const known = <Row extends { recordedAt: number }>(all: Row[] = []): Row[] =>
    all.filter(({ recordedAt }) => recordedAt <= knownAt);
  const isLive = ({ withdrawnAt }: Citation): boolean => withdrawnAt === null || withdrawnAt > knownAt;
  const momentsOf = (id: string): Moment[] => {
    const standing = known(rows.citations.get(id)).filter(isLive);
    const stated = standing.filter(({ role }) => role === 'state');
    return (stated.length > 0 ? stated : standing.filter(({ role }) => role === 'amend')).map(toMoment);
  };

  const [row, changes, links] = [
    rows.memories.get(id),
    known(rows.changes.get(id)),
    known(rows.links.get(id)),
  ];
  const head = changes.at(-1);
  if (!row || !head) return undefined;
  const all = known(rows.citations.get(id));
  const supported = all.some(
    (item) => isLive(item) && item.role !== 'context' && item.changeNumber >= head.groundedFrom,
  );
  const moments = momentsOf(id);
  // Retracting a value adds a `distinct` link to its rivals. From that time on, it no longer supersedes them.
  const endedBy = head.state === 'retracted' ? -Infinity : (asOf ?? Infinity);
  const ended = links.filter(({ type, recordedAt }) => type === 'distinct' && recordedAt <= endedBy);
  const rivals = links
    .filter(({ type, toId }) => type === 'supersedes' && !ended.some((link) => link.toId === toId))
    .map(({ toId }) => ({ id: toId, moments: momentsOf(toId) }));
  const standing = standingOf({ id, moments: datingMoments({ changes, moments }) }, rivals, { now, asOf });
  const citations = supported ? all.filter(isLive) : all;
  return { row, changes, head, citations, supported, moments, links, standing };
}

export async function requireRecord(binding: Binding, id: string): Promise<MemoryRecord> {
  const [record] = await readRecords(binding, [id]);
  if (record) return record;
  throw noSuchMemory(id);
}

export function noSuchMemory(id: string): SedimentError {
  return new SedimentError('not_found', `There is no memory ${JSON.stringify(id)}.`);
}

/** The moments that date a memory: all of them, or for a derived memory only that of its last source. */
export function datingMoments({ changes, moments }: Pick<MemoryRecord, 'changes' | 'moments'>): Moment[] {
  return changes[0]?.basis === 'derived' ? moments.toSorted(bySaying).slice(-1) : moments;
}

export function linkedIds({ links }: MemoryRecord, type: LinkRow['type']): string[] {
  return links.filter((link) => link.type === type).map(({ toId }) => toId);
}

/** The memories that conflict with this one, and can't be ordered before or after it. */
export function conflictingIds(record: MemoryRecord): string[] {
  const ordered = linkedIds(record, 'supersedes');
  return [
    ...linkedIds(record, 'contradicts').filter((id) => !ordered.includes(id)),
    ...record.standing.unordered,
  ];
}

/** Whether a memory is current in the view. It still is as of a time before its retraction or resolution. */
export function isCurrent({ row, head, changes, standing }: MemoryRecord, { asOf }: View = {}): boolean {
  const then =
    asOf === undefined ? head : (changes.findLast(({ recordedAt }) => recordedAt <= asOf) ?? changes[0]);
  return then?.state === 'active' && standing.held && standing.supersededBy === null && row.stale === 0;
}

/** What the search index holds of a memory. */
export function toIndexed({ row, head }: MemoryRecord): IndexedMemory {
  return { id: row.id, scope: row.scope, claim: head.statement.claim };
}

export function toChange(row: ChangeRow): Change {
  return { ...row, statement: JSON.parse(row.statement), derivedFrom: JSON.parse(row.derivedFrom) };
}

/** A value, and every value that came before or after it. */
export async function readSeries(binding: Binding, first: MemoryRecord): Promise<MemoryRecord[]> {
  const series = new Map<string, MemoryRecord>();
  for (let reached = [first]; reached.length > 0; ) {
    for (const record of reached) series.set(record.row.id, record);
    const next = reached.flatMap((record) => linkedIds(record, 'supersedes')).filter((id) => !series.has(id));
    reached = await readRecords(binding, [...new Set(next)]);
  }
  return [...series.values()];
}
