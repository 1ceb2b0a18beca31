import { z } from 'zod';
import { groupBy } from '../../memory/collections.js';
import { nameSchema } from '../../memory/records/episode.js';
import { dayOf, type Page, type TimelineEntry } from '../../memory/records/memory.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { MemoryRow } from '../../storage/tables.js';
import { type Binding, visibleScopes } from '../binding.js';
import { memoriesMentioning } from '../entities/names.js';
import { loadMemories } from '../records/read-memories.js';
import { decodeCursor, encodeCursor } from './cursor.js';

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
    binding.database
      .selectFrom('links')
      .select(['fromId', 'toId'])
      .where('subject', '=', binding.subject)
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
  let query = binding.database
    .selectFrom('memories')
    .select(['id', 'timelineAt'])
    .where('subject', '=', binding.subject)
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
