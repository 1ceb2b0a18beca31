import { z } from 'zod';
import { type Episode, nameSchema } from '../../memory/records/episode.js';
import type { MessageFilter } from '../../memory/records/filters.js';
import type { Page } from '../../memory/records/memory.js';
import type { Binding } from '../binding.js';
import { loadEpisodes } from '../episodes/read-episodes.js';
import { decodeCursor, encodeCursor } from './cursor.js';
import { episodesPassing, scopesPassing } from './filter-queries.js';

/** A page ends early once it has this much text, since each message may be long. */
const PAGE_CHARACTERS = 4_000_000;

const positionSchema = z.tuple([z.union([z.literal(''), nameSchema]), z.int(), nameSchema]);

/** Messages by conversation, and within one in the order of its turns. Versions that an edit replaced are left out. */
export async function listMessages(
  binding: Binding,
  { limit, cursor, ...filter }: MessageFilter & { limit: number; cursor?: string },
): Promise<Page<Episode>> {
  const after = cursor === undefined ? undefined : decodeCursor(cursor, positionSchema);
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
    items: await loadEpisodes(
      binding,
      page.map(({ id }) => id),
    ),
    nextCursor: last ? encodeCursor([last.conversation, last.position, last.id]) : null,
  };
}
