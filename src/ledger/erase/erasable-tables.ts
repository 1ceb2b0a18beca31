import { type DeleteQueryBuilder, type DeleteResult, sql } from 'kysely';
import { CHUNK_SIZE, inChunks } from '../../storage/in-chunks.js';
import type { Tables } from '../../storage/tables.js';
import type { Binding } from '../binding.js';
import type { Column } from '../paging.js';
import type { Table } from '../queries.js';
import { deleteFrom, selectFrom } from '../queries.js';

type Owner = 'scope' | 'episodeId' | 'memoryId' | 'candidateId';

/**
 * How erasure treats each table. The type makes a missing table a compile error.
 *
 * A list means that a row is deleted with its subject, and with whatever the listed columns refer to. The other tables
 * hold only hashes and counters: `kept` rows stay, and `until deleted` rows stay until the subject is deleted.
 */
const TABLES: { [Name in keyof Tables]: (Owner & keyof Tables[Name])[] | 'kept' | 'until deleted' } = {
  sedimentFormats: 'kept',
  pendingScrubs: 'kept',
  accessKeys: 'kept',
  subjects: 'until deleted',
  conversations: 'until deleted',
  erasureMarkers: 'until deleted',
  work: 'until deleted',
  // `clearFeed` deletes the items, except those that report an erasure.
  feed: 'kept',
  feedHead: 'kept',
  webhook: 'kept',

  scopes: ['scope'],
  episodes: [],
  episodeMetadata: ['episodeId'],

  candidates: [],
  candidateEvidence: ['candidateId'],
  candidateTargets: ['candidateId'],
  pendingCandidates: ['candidateId'],
  resolutions: ['candidateId'],

  memories: [],
  changes: ['memoryId'],
  evidence: [],
  signals: ['memoryId'],
  links: [],
  prominence: ['memoryId'],
  totals: [],
  surfaces: ['scope'],
  profiles: [],

  entities: [],
  entityNames: [],
  mentions: [],
  predicates: [],

  pendingEpisodes: [],
  batches: ['scope'],
  jobs: ['scope'],
  upkeepMarks: [],
  rereads: [],
  modelUsage: [],

  searchShelves: [],
  searchBlocks: [],
  searchItems: [],
  searchVectors: [],
};

/** The tables that grow with a subject, each with an indexed column by which it is emptied a page at a time. */
const PAGED: { [Name in Table]?: Column<Name> } = {
  erasureMarkers: 'marker',
  episodeMetadata: 'episodeId',
  candidateEvidence: 'candidateId',
  candidateTargets: 'candidateId',
  resolutions: 'candidateId',
  changes: 'id',
  evidence: 'memoryId',
  links: 'fromId',
  prominence: 'memoryId',
  totals: 'counted',
  entities: 'id',
  entityNames: 'key',
  mentions: 'memoryId',
  pendingEpisodes: 'episodeId',
  upkeepMarks: 'memoryId',
  searchItems: 'id',
  searchVectors: 'id',
};

const ERASABLE = Object.entries(TABLES).flatMap(([table, owners]) =>
  typeof owners === 'string' ? [] : [{ table: table as 'episodes', owners: owners as Owner[] }],
);

/** Deletes the rows, of every table, that belong to these scopes, episodes, memories or candidates. */
export async function deleteOwnedBy(binding: Binding, owner: Owner, ids: string[]): Promise<void> {
  for (const { table } of ERASABLE.filter(({ owners }) => owners.includes(owner))) {
    await inChunks(ids, (chunk) => deleteFrom(binding, table).where(sql.ref(owner), 'in', chunk));
  }
}

export async function deleteSubjectRows(binding: Binding): Promise<void> {
  for (const { table } of ERASABLE) await empty(binding, table);
}

/** Deletes what an erased subject leaves: its id, its markers and its place in the queue. */
export async function deleteKeptRows(binding: Binding): Promise<void> {
  for (const [table, owners] of Object.entries(TABLES))
    if (owners === 'until deleted') await empty(binding, table as 'episodes');
}

async function empty(binding: Binding, table: 'episodes'): Promise<void> {
  const column = PAGED[table];
  if (column) while ((await deletePage(binding, table, column).executeTakeFirst()).numDeletedRows > 0n);
  else await deleteFrom(binding, table).execute();
}

/**
 * Deletes one page of the subject's rows. With SQLite, deleting them all in one statement would block the event loop.
 */
export function deletePage<Name extends Table>(
  binding: Binding,
  table: Name,
  column: Column<Name>,
): DeleteQueryBuilder<Tables, Name, DeleteResult> {
  const key = column as 'id';
  const first = selectFrom(binding, table as 'episodes')
    .select(key)
    .orderBy(key)
    .limit(CHUNK_SIZE);
  return deleteFrom(binding, table as 'episodes').where(key, 'in', first) as never;
}
