import { z } from 'zod';
import { nameSchema } from '../../memory/records/episode.js';
import { type Filters, passesFilters } from '../../memory/records/filters.js';
import type { Memory, Page } from '../../memory/records/memory.js';
import type { State } from '../../memory/vocabulary.js';
import { type Binding, nowMs } from '../binding.js';
import { loadMemories, type View } from '../records/read-memories.js';
import { withoutShadowed } from '../records/shadowing.js';
import { decodeCursor, encodeCursor } from './cursor.js';
import { memoriesPassing, scopesPassing } from './filter-queries.js';
import { hasWords } from './has-words.js';

export interface ListFilter extends Filters, View {
  limit: number;
  cursor?: string;
  /** Superseded, resolved, retracted and stale memories too. Asking for a state implies it. */
  all?: boolean;
  states?: State[];
  search?: string;
  /** From `attributeKeyOf`. */
  attributeKey?: string;
}

/** When the first rows didn't fill a page, the filter is a narrow one, and larger steps cost less. */
const ROWS_PER_REFILL = 200;

const positionSchema = z.tuple([z.int(), nameSchema]);
type Position = z.infer<typeof positionSchema>;

/** Memories by when they were last said to hold, newest first. */
export async function listMemories(binding: Binding, filter: ListFilter): Promise<Page<Memory>> {
  const found: { memory: Memory; position: Position }[] = [];
  let after = filter.cursor === undefined ? undefined : decodeCursor(filter.cursor, positionSchema);
  const matches = filter.search === undefined ? undefined : hasWords(filter.search);
  // The index narrows the search, and the loaded memories settle it. One more than a page tells whether more follow.
  for (let size = filter.limit + 1; found.length <= filter.limit; size = Math.max(size, ROWS_PER_REFILL)) {
    const rows = await nextRows(binding, filter, after, size);
    const loaded = await loadMemories(
      binding,
      rows.map(({ id }) => id),
      filter,
    );
    const wanted = loaded.filter((memory) => passes(memory, filter) && (matches?.(memory) ?? true));
    const shown = includesPast(filter) ? wanted : await withoutShadowed(binding, wanted, filter);
    const byId = new Map(shown.map((memory) => [memory.id, memory]));
    for (const { id, latestAt } of rows) {
      after = [latestAt, id];
      const memory = byId.get(id);
      if (memory) found.push({ memory, position: after });
    }
    if (rows.length < size) break;
  }
  const page = found.slice(0, filter.limit);
  return {
    items: page.map(({ memory }) => memory),
    nextCursor: found.length > page.length ? encodeCursor(page.at(-1)?.position) : null,
  };
}

function includesPast({ all, states }: ListFilter): boolean {
  return all ?? states?.some((state) => state !== 'active') ?? false;
}

export function passes(memory: Memory, filter: ListFilter): boolean {
  const { states } = filter;
  return (
    (memory.current || includesPast(filter)) &&
    (!states?.length || states.includes(memory.state)) &&
    passesFilters(memory, filter)
  );
}

async function nextRows(
  binding: Binding,
  filter: ListFilter,
  after: Position | undefined,
  size: number,
): Promise<{ id: string; latestAt: number }[]> {
  const scopes = scopesPassing(binding, filter);
  if (scopes?.length === 0) return [];
  let query = (await memoriesPassing(binding, filter)).select(['id', 'latestAt']);
  if (after)
    query = query.where((row) => row(row.refTuple('latestAt', 'id'), '<', row.tuple(after[0], after[1])));
  if (scopes) query = query.where('scope', 'in', scopes);
  if (filter.attributeKey !== undefined) query = query.where('attributeKey', '=', filter.attributeKey);
  if (filter.knownAt !== undefined) query = query.where('knownFrom', '<=', filter.knownAt);
  else if (filter.asOf !== undefined) query = query.where('heldFrom', '<=', filter.asOf);
  // The other columns describe the present only.
  if (filter.asOf === undefined && filter.knownAt === undefined) {
    if (!includesPast(filter)) query = query.where('currentUntil', '>', filter.now ?? nowMs(binding));
    if (filter.states?.length) query = query.where('state', 'in', filter.states);
  }
  return query.orderBy('latestAt', 'desc').orderBy('id', 'desc').limit(size).execute();
}
