import { sql } from 'kysely';
import { inChunks } from '../../storage/in-chunks.js';
import type { Tables } from '../../storage/tables.js';
import type { Binding } from '../binding.js';

type Owner = 'scope' | 'episodeId' | 'memoryId' | 'candidateId';

/**
 * How erasure reaches each table. A row goes with its subject, and with whatever the listed columns name.
 * A new table doesn't compile until it is here. `kept` is for those with nothing but hashes and counters.
 */
const TABLES: { [Table in keyof Tables]: (Owner & keyof Tables[Table])[] | 'kept' } = {
  sedimentFormats: 'kept',
  pendingScrubs: 'kept',
  accessKeys: 'kept',
  subjects: 'kept',
  conversations: 'kept',
  erasureMarkers: 'kept',
  work: 'kept',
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
  owners === 'kept' ? [] : [{ table: table as 'episodes', owners: owners as Owner[] }],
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
