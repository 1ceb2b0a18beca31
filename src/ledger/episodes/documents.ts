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
import { deleteFrom, insertRows, selectFrom, updateTable } from '../queries.js';
import { metadataRowsOf } from './add-episodes.js';
import { isSectionOf, lookUpIds, readConversation } from './conversations.js';
import { withdrawEpisodes } from './withdraw-episodes.js';

export interface SectionMessage {
  id: string;
  text: string;
  metadata?: Metadata;
}

/** The ids of the stored sections that a new version lacks. */
export async function droppedSections(
  binding: Binding,
  name: string,
  version: SectionMessage[],
): Promise<string[]> {
  const kept = new Set<string | null>(version.map(({ id }) => id));
  const stored = await selectFrom(binding, 'episodes')
    .select(['id', 'externalId'])
    .where(isSectionOf(name))
    .where('scope', '=', writeScope(binding))
    .where('withdrawnAt', 'is', null)
    .execute();
  return stored.flatMap(({ id, externalId }) => (kept.has(externalId) ? [] : id));
}

/**
 * Prepares a document for a new version, and returns how many sections were withdrawn. The caller adds the new sections
 * in the same transaction.
 *
 * Unchanged sections keep their memories. Their metadata is updated, since they may now be on another page.
 */
export async function retireVersion(
  binding: Binding,
  name: string,
  version: SectionMessage[],
): Promise<number> {
  const markerKey = await readMarkerKey(binding);
  if (!markerKey) return 0;
  const dropped = await droppedSections(binding, name, version);
  await withdrawEpisodes(binding, dropped);

  const conversation = await readConversation(binding, markerKey, DOCUMENT_PREFIX + name);
  const stored = await lookUpIds(binding, conversation, new Map(version.map(({ id, text }) => [id, text])));
  const moved = version.flatMap(({ id, metadata = {} }) => {
    const [row, json] = [stored.get(id), JSON.stringify(cleanMetadata(metadata))];
    return typeof row === 'object' && row.metadata !== json ? { ...row, metadata: json } : [];
  });
  await saveMetadata(binding, moved);
  return dropped.length;
}

async function saveMetadata(binding: Binding, rows: EpisodeRow[]): Promise<void> {
  for (const { id, metadata } of rows)
    await updateTable(binding, 'episodes').set({ metadata }).where('id', '=', id).execute();
  await inChunks(
    rows.map(({ id }) => id),
    (ids) => deleteFrom(binding, 'episodeMetadata').where('episodeId', 'in', ids),
  );
  await insertRows(binding, 'episodeMetadata', rows.flatMap(metadataRowsOf));
}

/** The documents in view, by name and then by scope. */
export async function listDocuments(
  binding: Binding,
  { limit, cursor }: { limit: number; cursor?: string },
): Promise<Page<DocumentSummary>> {
  const scopes = visibleScopes(binding);
  const standing = sql<number>`count(*) - count(withdrawn_at)`;
  let query = selectFrom(binding, 'episodes')
    .select([
      'conversation',
      'scope',
      standing.as('sections'),
      sql<number>`max(coalesce(withdrawn_at, recorded_at))`.as('updatedAt'),
    ])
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
