import { z } from 'zod';
import { groupBy } from '../memory/collections.js';
import { nameSchema } from '../memory/records/episode.js';
import { dayOf, type Memory, type Page, type TimelineEntry } from '../memory/records/memory.js';
import { inChunks } from '../storage/in-chunks.js';
import type { MemoryRow } from '../storage/tables.js';
import { type Binding, visibleScopes } from './binding.js';
import { memoriesMentioning } from './entity-names.js';
import { loadMemories, presenter } from './memories.js';
import { decodeCursor, encodeCursor } from './paging.js';
import { selectFrom } from './queries.js';
import { type MemoryRecord, readSeries, requireRecord } from './records.js';

/** A memory's changes, and those of the values before and after it, newest first. */
export async function readHistory(
  binding: Binding,
  id: string,
  { limit, cursor }: { limit: number; cursor?: string },
): Promise<Page<Memory>> {
  const offset = cursor === undefined ? 0 : decodeCursor(cursor, z.int().min(0));
  const series = await readSeries(binding, await requireRecord(binding, id));
  const entries = inSuccession(series).flatMap((record) =>
    record.changes.toReversed().map((change) => ({ record, change })),
  );
  const page = entries.slice(offset, offset + limit);
  const present = await presenter(binding, [...new Set(page.map(({ record }) => record))]);
  return {
    items: page.map(({ record, change }) => present(record, change)),
    nextCursor: offset + limit < entries.length ? encodeCursor(offset + limit) : null,
  };
}

/** Each value comes after the one that superseded it. */
function inSuccession(records: MemoryRecord[]): MemoryRecord[] {
  const series = new Map(records.map((record) => [record.row.id, record]));
  const depths = new Map<MemoryRecord, number>();
  for (const record of records) {
    const successors = new Set<MemoryRecord>();
    let next = series.get(record.standing.supersededBy ?? '');
    for (; next && !successors.has(next); next = series.get(next.standing.supersededBy ?? ''))
      successors.add(next);
    depths.set(record, successors.size);
  }
  return [...depths]
    .sort(([a, depthA], [b, depthB]) => depthA - depthB || b.row.latestAt - a.row.latestAt)
    .map(([record]) => record);
}

export interface TimelineFilter {
  limit: number;
  cursor?: string;
  entity?: string;
  /** Milliseconds; `after` is included and `before` is not. */
  after?: number;
  before?: number;
}

/** Events, and whatever else was said to begin on a date, the latest first. */
export async function readTimeline(binding: Binding, filter: TimelineFilter): Promise<Page<TimelineEntry>> {
  const rows = await nextRows(binding, filter);
  const page = rows.slice(0, filter.limit);
  const ids = page.map(({ id }) => id);
  const links = await inChunks(ids, (chunk) =>
    selectFrom(binding, 'links')
      .select(['fromId', 'toId'])
      .where('fromId', 'in', chunk)
      .where('type', '=', 'happens_after'),
  );
  const earlier = groupBy(links, ({ fromId }) => fromId);
  const last = page.at(-1);
  return {
    items: (await loadMemories(binding, ids)).map((memory) => ({
      date: dayOf(memory),
      stated: memory.precision !== null,
      happensAfter: (earlier.get(memory.id) ?? []).map(({ toId }) => toId),
      memory,
    })),
    nextCursor: last && rows.length > page.length ? encodeCursor([last.timelineAt, last.id]) : null,
  };
}

async function nextRows(
  binding: Binding,
  filter: TimelineFilter,
): Promise<Pick<MemoryRow, 'id' | 'timelineAt'>[]> {
  const scopes = visibleScopes(binding);
  let query = selectFrom(binding, 'memories')
    .select(['id', 'timelineAt'])
    .where('timelineAt', '>=', filter.after ?? Number.MIN_SAFE_INTEGER);
  if (scopes) query = query.where('scope', 'in', scopes);
  if (filter.entity !== undefined)
    query = query.where('id', 'in', await memoriesMentioning(binding, filter.entity));
  if (filter.before !== undefined) query = query.where('timelineAt', '<', filter.before);
  if (filter.cursor !== undefined) {
    const [time, id] = decodeCursor(filter.cursor, z.tuple([z.int(), nameSchema]));
    query = query.where((row) => row(row.refTuple('timelineAt', 'id'), '<', row.tuple(time, id)));
  }
  return query
    .orderBy('timelineAt', 'desc')
    .orderBy('id', 'desc')
    .limit(filter.limit + 1)
    .execute();
}
