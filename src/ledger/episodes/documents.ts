import { sql } from 'kysely';
import { z } from 'zod';
import {
  DOCUMENT_PREFIX,
  type DocumentSummary,
  type Metadata,
  nameSchema,
} from '../../memory/records/episode.js';
import type { Page } from '../../memory/records/memory.js';
import { cleanMetadata } from '../../memory/text/clean-text.js';
import { toIso } from '../../memory/time.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { EpisodeRow } from '../../storage/tables.js';
import { type Binding, readMarkerKey, visibleScopes, writeScope } from '../binding.js';
import { decodeCursor, encodeCursor } from '../paging.js';
import { metadataRowsOf } from './add-episodes.js';
import { isSectionOf, lookUpIds, readConversation } from './conversations.js';
import { withdrawEpisodes } from './withdraw-episodes.js';

export interface Section {
  id: string;
  text: string;
  metadata?: Metadata;
}

/** The ids of the stored sections that a new version lacks. */
export async function droppedSections(binding: Binding, name: string, version: Section[]): Promise<string[]> {
  const kept = new Set<string | null>(version.map(({ id }) => id));
  const stored = await binding.database
    .selectFrom('episodes')
    .select(['id', 'externalId'])
    .where('subject', '=', binding.subject)
    .where(isSectionOf(name))
    .where('scope', '=', writeScope(binding))
    .where('withdrawnAt', 'is', null)
    .execute();
  return stored.flatMap(({ id, externalId }) => (kept.has(externalId) ? [] : id));
}

/**
 * Makes way for a new version, whose new sections the same transaction must add. Those that it lacks are withdrawn, and
 * counted. Those that it keeps stay with their memories, and take its metadata, since they may be on another page now.
 */
export async function retireVersion(binding: Binding, name: string, version: Section[]): Promise<number> {
  const markerKey = await readMarkerKey(binding);
  if (!markerKey) return 0;
  const dropped = await droppedSections(binding, name, version);
  await withdrawEpisodes(binding, dropped);

  const conversation = await readConversation(binding, markerKey, DOCUMENT_PREFIX + name);
  const held = await lookUpIds(binding, conversation, new Map(version.map(({ id, text }) => [id, text])));
  const moved = version.flatMap(({ id, metadata = {} }) => {
    const [row, json] = [held.get(id), JSON.stringify(cleanMetadata(metadata))];
    return typeof row === 'object' && row.metadata !== json ? { ...row, metadata: json } : [];
  });
  await saveMetadata(binding, moved);
  return dropped.length;
}

async function saveMetadata(binding: Binding, rows: EpisodeRow[]): Promise<void> {
  const { database, subject } = binding;
  for (const { id, metadata } of rows)
    await database
      .updateTable('episodes')
      .set({ metadata })
      .where('subject', '=', subject)
      .where('id', '=', id)
      .execute();
  await inChunks(
    rows.map(({ id }) => id),
    (ids) =>
      database.deleteFrom('episodeMetadata').where('subject', '=', subject).where('episodeId', 'in', ids),
  );
  await inChunks(rows.flatMap(metadataRowsOf), (chunk) =>
    database.insertInto('episodeMetadata').values(chunk),
  );
}

/** The documents in view, by name and then by scope. */
export async function listDocuments(
  binding: Binding,
  { limit, cursor }: { limit: number; cursor?: string },
): Promise<Page<DocumentSummary>> {
  const scopes = visibleScopes(binding);
  const standing = sql<number>`count(*) - count(withdrawn_at)`;
  let query = binding.database
    .selectFrom('episodes')
    .select([
      'conversation',
      'scope',
      standing.as('sections'),
      sql<number>`max(coalesce(withdrawn_at, recorded_at))`.as('updatedAt'),
    ])
    .where('subject', '=', binding.subject)
    .where(isSectionOf());
  if (scopes) query = query.where('scope', 'in', scopes);
  if (cursor !== undefined) {
    const last = decodeCursor(cursor, z.tuple([nameSchema, nameSchema]));
    query = query.where((row) => row(row.refTuple('conversation', 'scope'), '>', row.tuple(...last)));
  }
  const rows = await query
    .groupBy(['conversation', 'scope'])
    .having(standing, '>', 0)
    .orderBy('conversation')
    .orderBy('scope')
    .limit(limit + 1)
    .execute();

  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows.slice(0, limit).map(({ conversation, scope, sections, updatedAt }) => ({
      name: conversation.slice(DOCUMENT_PREFIX.length),
      scope,
      sections,
      updatedAt: toIso(updatedAt),
    })),
    nextCursor: last ? encodeCursor([last.conversation, last.scope]) : null,
  };
}
