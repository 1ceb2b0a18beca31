import type { Binding } from '../ledger/binding.js';
import { episodesPassing, memoriesPassing, scopesPassing } from '../ledger/filter-queries.js';
import { type Filters, filtersMemories, filtersMessages } from '../memory/records/filters.js';
import type { IndexEntry } from '../storage/search/entry.js';
import { ScoreArrays } from '../storage/search/score-arrays.js';
import { NONE, type Segment } from '../storage/search/segment.js';

/** A segment, and which of its entries a search may see. Statistics come from those alone. */
export interface IndexView {
  segment: Segment;
  visible: Uint8Array;
  count: number;
  meanLength: number;
  /** Where the search gets its arrays of scores. */
  arrays: ScoreArrays;
}

/** The entries in some scopes, or in any, that pass a test. When that is all of them, no entry is visited. */
export function viewOf(
  segment: Segment,
  scopes: string[] | undefined,
  passes?: (entry: IndexEntry) => boolean,
  arrays: ScoreArrays = new ScoreArrays(),
): IndexView {
  const { live } = segment;
  const inScope = (scope: string): boolean => scopes?.includes(scope) ?? true;
  if (!passes && [...segment.scopes.keys()].every(inScope))
    return {
      segment,
      visible: live,
      count: segment.count,
      meanLength: segment.words / segment.count || 1,
      arrays,
    };

  const visible = arrays.bytes(live.length);
  let count = 0;
  let words = 0;
  for (let index = 0; index < visible.length; index++) {
    const entry = segment.entries[index] as IndexEntry;
    if (!live[index] || !inScope(entry.scope) || (passes && !passes(entry))) continue;
    visible[index] = 1;
    count += 1;
    words += entry.length;
  }
  return { segment, visible, count, meanLength: words / count || 1, arrays };
}

export function entryAt({ segment }: IndexView, index: number): IndexEntry {
  return segment.entries[index] as IndexEntry;
}

/** The turn that is `steps` after an entry, or before it if negative. NONE if the search can't see that far. */
export function turnFrom({ segment, visible }: IndexView, index: number, steps: number): number {
  const links = steps < 0 ? segment.order.previous : segment.order.next;
  let turn = index;
  for (let left = Math.abs(steps); left > 0; left--) {
    turn = links[turn] as number;
    if (turn === NONE || !visible[turn]) return NONE;
  }
  return turn;
}

export interface ViewFilters extends Filters {
  asOf?: number;
  knownAt?: number;
  /** Leaves out the messages of this conversation. */
  exceptConversation?: string;
}

/** What a search may see of one subject. */
export interface SubjectViews {
  binding: Binding;
  episodes: IndexView;
  memories: IndexView;
}

/** Applies the filters before scoring, so that hidden texts take no places on the shortlist. */
export async function openViews(
  binding: Binding,
  filters: ViewFilters,
  arrays: ScoreArrays,
): Promise<SubjectViews> {
  const { storage, database, subject } = binding;
  const [{ episodes, memories }, hasEpisode, hasMemory] = await Promise.all([
    storage.search.segments(database, subject),
    filtersMessages(filters) ? hasIdFrom(episodesPassing(binding, filters).select('id')) : undefined,
    filtersMessages(filters) || filtersMemories(filters)
      ? memoriesPassing(binding, filters).then((query) => hasIdFrom(query.select('id')))
      : undefined,
  ]);
  const scopes = scopesPassing(binding, filters);
  const { asOf = Number.POSITIVE_INFINITY, knownAt = Number.POSITIVE_INFINITY, exceptConversation } = filters;
  const isNarrowed = Number.isFinite(Math.min(asOf, knownAt)) || exceptConversation !== undefined;
  const passes = (entry: IndexEntry): boolean =>
    (hasEpisode?.(entry) ?? true) &&
    entry.conversation !== exceptConversation &&
    entry.recordedAt <= knownAt &&
    (entry.saidAt ?? asOf) <= asOf;
  return {
    binding,
    episodes: viewOf(episodes, scopes, isNarrowed ? passes : hasEpisode, arrays),
    // Times are checked when a memory is loaded, since whether it held depends on the other values of its series.
    memories: viewOf(memories, scopes, hasMemory, arrays),
  };
}

async function hasIdFrom(query: {
  execute(): Promise<{ id: string }[]>;
}): Promise<(entry: IndexEntry) => boolean> {
  const ids = new Set((await query.execute()).map(({ id }) => id));
  return ({ id }) => ids.has(id);
}

/** The indexes of the `count` highest scores above `floor`, best first. Of equal scores, the later wins. */
export function topIndexes(scores: Float32Array, count: number, floor = 0): number[] {
  const byScore = (a: number, b: number): number => (scores[b] as number) - (scores[a] as number) || b - a;
  const kept: number[] = [];
  let threshold = floor;
  for (let index = scores.length - 1; index >= 0; index--) {
    if (!((scores[index] as number) > threshold)) continue;
    // Sorting now and then raises the threshold, so that nearly every later score costs one comparison.
    if (kept.push(index) >= 2 * count) {
      kept.sort(byScore).length = count;
      threshold = scores[kept[count - 1] as number] as number;
    }
  }
  return kept.sort(byScore).slice(0, count);
}

function highest(scores: Float32Array): number {
  let most = 0;
  for (let index = 0; index < scores.length; index++) {
    if ((scores[index] as number) > most) most = scores[index] as number;
  }
  return most;
}

/** Scales lists of scores in place, all alike, so that the highest becomes 1. */
export function normalise(lists: Float32Array[]): void {
  const scale = 1 / (Math.max(...lists.map(highest)) || 1);
  for (const scores of lists) {
    for (let index = 0; index < scores.length; index++) scores[index] = (scores[index] as number) * scale;
  }
}
