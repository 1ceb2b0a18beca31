import { sql } from 'kysely';
import { inChunks } from '../../storage/in-chunks.js';
import type { Tables } from '../../storage/tables.js';
import type { Binding } from '../binding.js';

type Owner = 'scope' | 'episodeId' | 'memoryId' | 'candidateId';

/**
 * How erasure reaches each table. A row goes with its subject, and with whatever the listed columns name.
 * A new table doesn't compile until it is here. `kept` is for those with nothing but hashes and counters, and
 * `until deleted` for such rows that go when the subject itself does.
 */
const TABLES: { [Table in keyof Tables]: (Owner & keyof Tables[Table])[] | 'kept' | 'until deleted' } = {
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

export async function deleteSubjectRows({ database, subject }: Binding): Promise<void> {
  for (const { table } of ERASABLE) await database.deleteFrom(table).where('subject', '=', subject).execute();
}

/** Deletes what an erased subject leaves: its id, its markers and its place in the queue. */
export async function deleteKeptRows({ database, subject }: Binding): Promise<void> {
  for (const [table, owners] of Object.entries(TABLES)) {
    if (owners === 'until deleted')
      await database
        .deleteFrom(table as 'subjects')
        .where('subject', '=', subject)
        .execute();
  }
}
