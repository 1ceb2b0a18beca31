import { sql } from 'kysely';
import { z } from 'zod';
import { nameSchema } from '../memory/episode.js';
import { groupBy } from '../memory/group-by.js';
import type { Page } from '../memory/memory.js';
import { dayOf, type TimelineEntry } from '../memory/timeline.js';
import { inChunks } from '../storage/in-chunks.js';
import { type Binding, visibleScopes } from './binding.js';
import { decodeCursor, encodeCursor } from './cursor.js';
import { memoriesMentioning } from './entities/names.js';
import { loadMemories } from './read-memories.js';

export interface TimelineFilter {
  limit: number;
  cursor?: string;
  entity?: string;
  /** Milliseconds; `after` is included and `before` is not. */
  after?: number;
  before?: number;
}

/** Events, and whatever else was said to begin on a date, the latest first. Superseded values did happen, so they stay. */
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
    nextCursor: last && rows.length > page.length ? encodeCursor([Number(last.time), last.id]) : null,
  };
}

async function nextRows(binding: Binding, filter: TimelineFilter): Promise<{ id: string; time: number }[]> {
  const { database, subject } = binding;
  const scopes = visibleScopes(binding);
  let dated = database
    .selectFrom('memories')
    .innerJoin('changes', (join) =>
      join
        .onRef('changes.subject', '=', 'memories.subject')
        .onRef('changes.memoryId', '=', 'memories.id')
        .onRef('changes.id', '=', 'memories.changeId'),
    )
    .innerJoin('evidence', (join) =>
      join
        .onRef('evidence.subject', '=', 'memories.subject')
        .onRef('evidence.memoryId', '=', 'memories.id')
        .onRef('evidence.changeNumber', '>=', 'changes.groundedFrom'),
    )
    .innerJoin('episodes', (join) =>
      join.onRef('episodes.subject', '=', 'evidence.subject').onRef('episodes.id', '=', 'evidence.episodeId'),
    )
    .select([
      'memories.id',
      sql<number>`coalesce(min(evidence.valid_start), min(episodes.said_at))`.as('time'),
    ])
    .where('memories.subject', '=', subject)
    .where('memories.state', '!=', 'retracted')
    .where('changes.basis', '!=', 'derived')
    .where('evidence.role', '!=', 'context')
    .where((row) => row.or([row('kind', '=', 'event'), row('validStart', 'is not', null)]))
    .groupBy('memories.id');
  if (scopes) dated = dated.where('memories.scope', 'in', scopes);
  if (filter.entity !== undefined)
    dated = dated.where('memories.id', 'in', await memoriesMentioning(binding, filter.entity));

  let query = database.selectFrom(dated.as('dated')).selectAll().where('time', 'is not', null);
  if (filter.after !== undefined) query = query.where('time', '>=', filter.after);
  if (filter.before !== undefined) query = query.where('time', '<', filter.before);
  if (filter.cursor !== undefined) {
    const [time, id] = decodeCursor(filter.cursor, z.tuple([z.int(), nameSchema]));
    query = query.where((row) => row(row.refTuple('time', 'id'), '<', row.tuple(time, id)));
  }
  return query
    .orderBy('time', 'desc')
    .orderBy('id', 'desc')
    .limit(filter.limit + 1)
    .execute();
}
