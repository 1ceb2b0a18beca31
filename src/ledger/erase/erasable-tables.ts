import { type DeleteQueryBuilder, type DeleteResult, sql } from 'kysely';
import { CHUNK_SIZE, inChunks } from '../../storage/in-chunks.js';
import type { Tables } from '../../storage/tables.js';
import type { Binding } from '../binding.js';
import type { Column, Table } from '../paging.js';

type Owner = 'scope' | 'episodeId' | 'memoryId' | 'candidateId';

/**
 * How erasure reaches each table. A row goes with its subject, and with whatever the listed columns name.
 * A new table doesn't compile until it is here. `kept` is for those with nothing but hashes and counters, and
 * `until deleted` for such rows that go when the subject itself does.
 */
const TABLES: { [Name in keyof Tables]: (Owner & keyof Tables[Name])[] | 'kept' | 'until deleted' } = {
  sedimentFormats: 'kept',
  pendingScrubs: 'kept',
  accessKeys: 'kept',
  subjects: 'until deleted',
  conversations: 'until deleted',
  erasureMarkers: 'until deleted',
  work: 'until deleted',
  // `clearFeed` deletes its items, but for those that tell of the erasure.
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
export async function deleteOwnedBy(
  { database, subject }: Binding,
  owner: Owner,
  ids: string[],
): Promise<void> {
  for (const { table } of ERASABLE.filter(({ owners }) => owners.includes(owner))) {
    await inChunks(ids, (chunk) =>
      database.deleteFrom(table).where('subject', '=', subject).where(sql.ref(owner), 'in', chunk),
    );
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
  else await binding.database.deleteFrom(table).where('subject', '=', binding.subject).execute();
}

/** Deletes the subject's first rows by a column. One statement for all of them would hold up SQLite's process. */
export function deletePage<Name extends Table>(
  { database, subject }: Binding,
  table: Name,
  column: Column<Name>,
): DeleteQueryBuilder<Tables, Name, DeleteResult> {
  const [rows, key] = [table as 'episodes', column as 'id'];
  const first = database
    .selectFrom(rows)
    .select(key)
    .where('subject', '=', subject)
    .orderBy(key)
    .limit(CHUNK_SIZE);
  return database.deleteFrom(rows).where('subject', '=', subject).where(key, 'in', first) as never;
}
