import type { Binding } from '../../ledger/binding.js';
import { episodesPassing, memoriesPassing, scopesPassing } from '../../ledger/filter-queries.js';
import { type Filters, filtersMemories, filtersMessages } from '../../memory/records/filters.js';
import type { Entry } from '../../storage/search/entry.js';
import type { ScoreArrays } from '../../storage/search/score-arrays.js';
import { type View, viewOf } from './view.js';

export interface ViewFilters extends Filters {
  asOf?: number;
  knownAt?: number;
  /** Leaves out the messages of this conversation. */
  outside?: string;
}

/** What a search may see of one subject. */
export interface Views {
  binding: Binding;
  episodes: View;
  memories: View;
}

/** Applies every filter before anything is scored, so that none can empty a page that had matches. */
export async function openViews(binding: Binding, filters: ViewFilters, arrays: ScoreArrays): Promise<Views> {
  const { storage, database, subject } = binding;
  const [{ episodes, memories }, hasEpisode, hasMemory] = await Promise.all([
    storage.search.segments(database, subject),
    filtersMessages(filters) ? among(episodesPassing(binding, filters).select('id')) : undefined,
    filtersMessages(filters) || filtersMemories(filters)
      ? memoriesPassing(binding, filters).then((query) => among(query.select('id')))
      : undefined,
  ]);
  const scopes = scopesPassing(binding, filters);
  const { asOf = Number.POSITIVE_INFINITY, knownAt = Number.POSITIVE_INFINITY, outside } = filters;
  const isNarrowed = Number.isFinite(Math.min(asOf, knownAt)) || outside !== undefined;
  const passes = (entry: Entry): boolean =>
    (hasEpisode?.(entry) ?? true) &&
    entry.conversation !== outside &&
    entry.recordedAt <= knownAt &&
    (entry.saidAt ?? asOf) <= asOf;
  return {
    binding,
    episodes: viewOf(episodes, scopes, isNarrowed ? passes : hasEpisode, arrays),
    // Whether a memory held at some time takes its whole series to tell, so that is checked when it is loaded.
    memories: viewOf(memories, scopes, hasMemory, arrays),
  };
}

async function among(query: { execute(): Promise<{ id: string }[]> }): Promise<(entry: Entry) => boolean> {
  const ids = new Set((await query.execute()).map(({ id }) => id));
  return ({ id }) => ids.has(id);
}
