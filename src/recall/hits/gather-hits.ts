import type { Binding } from '../../ledger/binding.js';
import type { View } from '../../ledger/memories.js';
import { groupBy } from '../../memory/collections.js';
import { type MemoryFilter, passesFilters } from '../../memory/records/filters.js';
import type { Memory } from '../../memory/records/memory.js';
import type { RankedEpisode } from '../ranking/rank.js';
import type { Hit } from '../recall-schemas.js';
import { excerptOf } from './excerpt.js';
import { episodeOffers, type Found, loneMemoryOffers, type Offer, type Source, total } from './offers.js';
import { readHits } from './read-hits.js';
import type { Standings } from './standings.js';
import { withoutRepeats } from './without-repeats.js';

/** A message is incidental when its keywords, meaning, question and date all match less well than this. */
const ASKED_ABOUT = 0.3;

/** A hit, and what a caller that renders it may want beside it. */
export interface Finding {
  hit: Hit;
  /** The episode that is the hit, or through which the memory was found. */
  source?: Source;
  /** For a disputed memory, the other side. */
  opponents?: Memory[];
}

interface Request extends Found {
  /** What the hits are marked with, when several subjects are read. */
  subject?: string;
  times: View;
  filter: MemoryFilter;
  limit: number;
  explain: boolean;
}

/** Turns ranked episodes into hits. Where a memory says what matched, it is the hit, and its evidence is not. */
export async function gatherHits(binding: Binding, request: Request): Promise<Finding[]> {
  const { survey, ranking, times, only } = request;
  const episodeIds = ranking.episodes.map(({ id }) => id);
  const { episodes, citations, unaccepted, standings } = await readHits(
    binding,
    episodeIds,
    ranking.memoryIds,
    times,
  );
  const citationsOf = groupBy(citations, ({ episodeId }) => episodeId);
  const rankedById = new Map(ranking.episodes.map((ranked) => [ranked.id, ranked]));

  const offers = episodes.flatMap((episode) => {
    const ranked = rankedById.get(episode.id) as RankedEpisode;
    const spans = citationsOf.get(episode.id) ?? [];
    const ids = new Set(spans.map(({ memoryId }) => memoryId));
    const cited = [...ids].flatMap((id) => standings.get(id) ?? []);
    const excerpt = (): string => excerptOf(episode.text, survey.idfByTerm, ranked.passage);
    const lapsed = new Set(
      cited.flatMap((memory) => (standings.outdates(memory, episode.id) ? memory.id : [])),
    );
    const outdatedQuotes = spans
      .filter(({ memoryId }) => lapsed.has(memoryId))
      .map(({ spanStart, spanEnd }) => episode.text.slice(spanStart, spanEnd));
    const { repliesTo } = ranked;
    const source = { episode, excerpt, outdatedQuotes, repliesTo, incidental: isIncidental(ranked) };
    const offers = episodeOffers(request, standings, ranked, source, cited);
    // Or else what review held back would reach a prompt all the same.
    return unaccepted.has(episode.id) ? onlyMemories(offers) : offers;
  });
  const offered = new Set(citations.map(({ memoryId }) => memoryId));
  const alone = ranking.memoryIds.filter((id) => !offered.has(id));
  offers.push(...alone.flatMap((id) => loneMemoryOffers(request, standings, id)));

  const wanted = offers.filter(({ memory }) =>
    memory ? only !== 'episodes' && passesFilters(memory, request.filter) : only !== 'memories',
  );
  return withoutRepeats(wanted.sort((a, b) => total(b) - total(a)))
    .slice(0, request.limit)
    .map((offer) => toFinding(offer, standings, request));
}

function onlyMemories(offers: Offer[]): Offer[] {
  return offers.flatMap(({ memory, parts }) => (memory ? { memory, parts } : []));
}

function isIncidental({ signals }: RankedEpisode): boolean {
  const { keywords = 0, meaning = 0, answers = 0, date = 0 } = signals;
  return Math.max(keywords, meaning, answers, date) < ASKED_ABOUT;
}

function toFinding(offer: Offer, standings: Standings, { subject, explain }: Request): Finding {
  const { memory, source } = offer;
  const parts = Object.entries(offer.parts).filter(([, part]) => part !== 0);
  const scored = {
    ...(subject && { subject }),
    score: total(offer),
    ...(explain && { explanation: Object.fromEntries(parts) }),
  };
  if (memory) {
    const opponents = memory.disputedWith.flatMap((id) => standings.get(id) ?? []);
    return { hit: { type: 'memory', ...scored, text: memory.claim, memory }, source, opponents };
  }
  const { episode, excerpt, outdatedQuotes } = source as Source;
  return {
    hit: { type: 'episode', ...scored, text: excerpt(), outdated: outdatedQuotes.length > 0, episode },
    source,
  };
}
