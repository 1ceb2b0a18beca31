import { type Binding, visibleScopes } from '../../ledger/binding.js';
import { episodesMatching } from '../../ledger/episodes/metadata-filter.js';
import type { Metadata } from '../../memory/records/episode.js';
import type { Entry } from '../../storage/search/entry.js';
import { type View, viewOf } from './view.js';

export interface Filters {
  asOf?: number;
  knownAt?: number;
  where?: Metadata;
  /** Leaves out the messages of this conversation. */
  outside?: string;
}

export interface Views {
  episodes: View;
  memories: View;
}

/** Applies every filter before anything is scored, so that none can empty a page that had matches. */
export async function openViews(binding: Binding, filters: Filters): Promise<Views> {
  const { storage, database, subject } = binding;
  const [episodes, memories, matching] = await Promise.all([
    storage.search.shelf(database, subject, 'episode'),
    storage.search.shelf(database, subject, 'memory'),
    idsMatching(binding, filters.where ?? {}),
  ]);
  const scopes = visibleScopes(binding);
  const { asOf = Number.POSITIVE_INFINITY, knownAt = Number.POSITIVE_INFINITY, outside } = filters;
  const matches = matching && (({ id }: Entry): boolean => matching.has(id));
  const isNarrowed = Number.isFinite(Math.min(asOf, knownAt)) || outside !== undefined;
  const passes = (entry: Entry): boolean =>
    (matches?.(entry) ?? true) &&
    entry.conversation !== outside &&
    entry.recordedAt <= knownAt &&
    (entry.saidAt ?? asOf) <= asOf;
  return {
    episodes: viewOf(episodes, scopes, isNarrowed ? passes : matches),
    // Whether a memory held at some time takes its whole series to tell, so that is checked when it is loaded.
    memories: viewOf(memories, scopes, matches),
  };
}

/** The episodes that have the metadata, and the memories that cite them. */
async function idsMatching(binding: Binding, where: Metadata): Promise<Set<string> | undefined> {
  if (Object.keys(where).length === 0) return undefined;
  const rows = await binding.database
    .selectFrom(episodesMatching(binding, where).as('matching'))
    .leftJoin('evidence', (join) =>
      join
        .on('evidence.subject', '=', binding.subject)
        .onRef('evidence.episodeId', '=', 'matching.episodeId'),
    )
    .select(['matching.episodeId', 'evidence.memoryId'])
    .execute();
  return new Set(rows.flatMap(({ episodeId, memoryId }) => [episodeId, memoryId ?? episodeId]));
}
