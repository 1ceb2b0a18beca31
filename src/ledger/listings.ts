import { z } from 'zod';
import { idsOf } from '../memory/collections.js';
import { type Episode, nameSchema } from '../memory/records/episode.js';
import { type Filters, type MessageFilter, passesFilters } from '../memory/records/filters.js';
import type { Memory, Page } from '../memory/records/memory.js';
import { toIso } from '../memory/time.js';
import type { State } from '../memory/vocabulary.js';
import { topicTerms, wordsOf } from '../storage/search/words.js';
import type { Storage } from '../storage/storage.js';
import { coveredBy, FULL_GRANT, type Grant, LAST_CHARACTER } from './access.js';
import { type Binding, nowMs } from './binding.js';
import { loadEpisodes } from './episodes/read-episodes.js';
import { episodesPassing, memoriesPassing, scopesPassing } from './filter-queries.js';
import { loadMemories, type View, withoutShadowed } from './memories.js';
import { decodeCursor, encodeCursor } from './paging.js';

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

/** If the first read doesn't fill a page, the filter is selective, and larger reads are cheaper. */
const ROWS_PER_REFILL = 200;

const positionSchema = z.tuple([z.int(), nameSchema]);
type Position = z.infer<typeof positionSchema>;

/** Memories by when they were last said to hold, newest first. */
export async function listMemories(binding: Binding, filter: ListFilter): Promise<Page<Memory>> {
  const found: { memory: Memory; position: Position }[] = [];
  let after = filter.cursor === undefined ? undefined : decodeCursor(filter.cursor, positionSchema);
  const matches = filter.search === undefined ? undefined : hasWords(filter.search);
  // The query may return rows that fail a filter, so read until the page is full. One extra item shows whether more
  // follow.
  for (let size = filter.limit + 1; found.length <= filter.limit; size = Math.max(size, ROWS_PER_REFILL)) {
    const rows = await nextRows(binding, filter, after, size);
    const loaded = await loadMemories(binding, idsOf(rows), filter);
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

/** A stem of this length also matches longer stems that begin with it, so that "allergic" finds "allergies". */
const MIN_ROOT_LENGTH = 5;

/** A test of whether a memory's claim or quotes have every word of a search, in some form or as the start of a word. */
function hasWords(search: string): (memory: Memory) => boolean {
  const topical = topicTerms(search);
  const wanted = topical.length > 0 ? topical : wordsOf(search).map(({ term }) => term);
  return ({ claim, evidence }) => {
    const texts = [claim, ...evidence.flatMap(({ quote, context }) => (context ? [] : quote))];
    // The search is only punctuation, so match it literally.
    if (wanted.length === 0) return texts.some((text) => text.includes(search));
    const terms = texts.flatMap(wordsOf).map(({ term }) => term);
    return wanted.every((word) => terms.some((term) => isFormOf(word, term)));
  };
}

function isFormOf(word: string, term: string): boolean {
  return term.startsWith(word) || (term.length >= MIN_ROOT_LENGTH && word.startsWith(term));
}

/** A page ends early once it has this much text, since each message may be long. */
const PAGE_CHARACTERS = 4_000_000;

const messagePositionSchema = z.tuple([z.union([z.literal(''), nameSchema]), z.int(), nameSchema]);

/** Messages by conversation, and within one in the order of its turns. Versions that an edit replaced are left out. */
export async function listMessages(
  binding: Binding,
  { limit, cursor, ...filter }: MessageFilter & { limit: number; cursor?: string },
): Promise<Page<Episode>> {
  const after = cursor === undefined ? undefined : decodeCursor(cursor, messagePositionSchema);
  const scopes = scopesPassing(binding, filter);
  if (scopes?.length === 0) return { items: [], nextCursor: null };
  let query = episodesPassing(binding, filter).where('withdrawnAt', 'is', null);
  if (scopes) query = query.where('scope', 'in', scopes);
  if (after)
    query = query.where((row) =>
      row(row.refTuple('conversation', 'position', 'id'), '>', row.tuple(...after)),
    );
  const rows = await query
    .select(({ fn }) => ['id', 'conversation', 'position', fn<number>('length', ['text']).as('length')])
    .orderBy('conversation')
    .orderBy('position')
    .orderBy('id')
    .limit(limit + 1)
    .execute();

  let room = PAGE_CHARACTERS;
  const page = rows.slice(0, limit).filter(({ length }) => {
    room -= length;
    return room + length > 0;
  });
  const last = rows.length > page.length ? page.at(-1) : undefined;
  return {
    items: await loadEpisodes(binding, idsOf(page)),
    nextCursor: last ? encodeCursor([last.conversation, last.position, last.id]) : null,
  };
}

/** The subjects that hold anything and that the grant covers, by id. */
export async function listSubjects(
  { database }: Storage,
  { prefix = '', limit, cursor }: { prefix?: string; limit: number; cursor?: string },
  grant: Grant = FULL_GRANT,
): Promise<Page<{ id: string; createdAt: string }>> {
  const rows = await database
    .selectFrom('subjects')
    .select(['subject', 'createdAt'])
    .where('subject', '>=', prefix)
    .where('subject', '<=', prefix + LAST_CHARACTER)
    .where('subject', '>', cursor === undefined ? '' : decodeCursor(cursor, nameSchema))
    .where(coveredBy(grant))
    .where((row) =>
      row.exists(
        row.selectFrom('episodes').select('id').whereRef('episodes.subject', '=', 'subjects.subject'),
      ),
    )
    .orderBy('subject')
    .limit(limit + 1)
    .execute();
  const items = rows
    .slice(0, limit)
    .map(({ subject, createdAt }) => ({ id: subject, createdAt: toIso(createdAt) }));
  return { items, nextCursor: rows.length > limit ? encodeCursor(items.at(-1)?.id) : null };
}
