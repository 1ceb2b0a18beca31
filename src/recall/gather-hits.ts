import type { Binding } from '../ledger/binding.js';
import { loadEpisodes } from '../ledger/read-episodes.js';
import type { View } from '../ledger/read-memories.js';
import type { Episode } from '../memory/episode.js';
import { groupBy } from '../memory/group-by.js';
import type { Memory } from '../memory/memory.js';
import { excerptOf } from './excerpt.js';
import { citationsBy } from './ranking/citations.js';
import type { RankedEpisode, Ranking } from './ranking/rank.js';
import { relevanceOf } from './ranking/relevance.js';
import { ownMatch } from './ranking/signals.js';
import type { FullSurvey } from './ranking/survey.js';
import { contributions } from './ranking/weights.js';
import type { Hit, RecallOptions } from './recall-schemas.js';
import { Standings } from './standings.js';

/** A memory speaks for its episode if it matches this well beside it, or quotes this much of it. */
const ENOUGH_OF_THE_MATCH = 0.7;
const ENOUGH_OF_THE_TEXT = 0.7;

/** The share of its message's score that a memory can lose by matching less well than another of its memories. */
const MOST_SHORTFALL = 0.4;

/** The share of its score that outdated words lose. They stay findable, for questions about the past. */
const OUTDATED_LOSS = 0.1;

/** The share that a fully decayed memory loses: enough to settle a tie, never enough to hide a match. */
const DECAY_LOSS = 0.03;
const KIND_GAIN = 0.05;

/** A hit, and what a caller that renders it may want beside it. */
export interface Finding {
  hit: Hit;
  /** For a memory, the episode through which it was found. */
  source?: Source;
  /** For a disputed memory, the other side. */
  opponents?: Memory[];
}

interface Source {
  episode: Episode;
  excerpt: () => string;
  outdated: boolean;
}

/** A possible hit. Its score is the sum of `parts`. */
interface Offer {
  parts: Record<string, number>;
  source?: Source;
  memory?: Memory;
}

interface Request {
  survey: FullSurvey;
  ranking: Ranking;
  view: View;
  limit: number;
  only: RecallOptions['only'];
  explain: boolean;
}

/** Turns ranked episodes into hits. Where a memory says what matched, it is the hit, and its evidence is not. */
export async function gatherHits(binding: Binding, request: Request): Promise<Finding[]> {
  const { survey, ranking, view, only } = request;
  const episodeIds = ranking.episodes.map(({ id }) => id);
  const [episodes, citations] = await Promise.all([
    loadEpisodes(binding, episodeIds),
    citationsBy(binding, 'episodeId', episodeIds),
  ]);
  const standings = await Standings.load(
    binding,
    [...citations.map(({ memoryId }) => memoryId), ...ranking.memoryIds],
    view,
  );
  const citationsOf = groupBy(citations, ({ episodeId }) => episodeId);
  const rankedById = new Map(ranking.episodes.map((ranked) => [ranked.id, ranked]));

  const offers = episodes.flatMap((episode) => {
    const ranked = rankedById.get(episode.id) as RankedEpisode;
    const ids = new Set(citationsOf.get(episode.id)?.map(({ memoryId }) => memoryId));
    const cited = [...ids].flatMap((id) => standings.get(id) ?? []);
    const excerpt = (): string => excerptOf(episode.text, survey.rarities, ranked.passage);
    const outdated = cited.some((memory) => !standings.upholds(memory, episode.id));
    return offersFor(request, standings, ranked, { episode, excerpt, outdated }, cited);
  });
  const offered = new Set(citations.map(({ memoryId }) => memoryId));
  for (const id of ranking.memoryIds.filter((id) => !offered.has(id))) {
    const memory = standings.get(id);
    const present = memory && standings.present(memory);
    if (present) offers.push(memoryOffer(survey, present, { memory: scoreAlone(request, id) }));
  }

  const wanted = offers.filter(
    ({ memory }) => only === undefined || only === (memory ? 'memories' : 'episodes'),
  );
  return withoutRepeats(wanted.sort((a, b) => total(b) - total(a)))
    .slice(0, request.limit)
    .map((offer) => toFinding(offer, standings, request.explain));
}

function offersFor(
  { survey, only }: Request,
  standings: Standings,
  ranked: RankedEpisode,
  source: Source,
  cited: Memory[],
): Offer[] {
  const { id, score } = ranked;
  const parts = contributions(ranked.signals);
  const bestMatch = Math.max(...cited.map((memory) => matchOf(survey, memory.id)));
  const speaksFor = (memory: Memory): boolean =>
    matchOf(survey, memory.id) >= ENOUGH_OF_THE_MATCH * Math.max(ranked.match, bestMatch, Number.EPSILON) ||
    quotedShare(memory, source.episode) >= ENOUGH_OF_THE_TEXT;

  const spokenFor = cited.some((memory) => speaksFor(memory) && standings.upholds(memory, id));

  const offers: Offer[] = [];
  let matchIsOutdated = false;
  for (const memory of cited) {
    const upheld = standings.upholds(memory, id);
    // The indexed claim of a corrected memory is the correction, so its match says nothing of the old words.
    const speaks = speaksFor(memory) || (!upheld && cited.length === 1);
    const present = standings.present(memory);
    matchIsOutdated ||= speaks && !upheld;
    const match = matchOf(survey, memory.id);
    // Once a memory stands in for the message, the rest of what it said can only be found through the others.
    const follows = only === 'memories' ? match > 0 : spokenFor && upheld && isRelevant(survey, memory.id);
    if (!present || !(speaks || follows)) continue;
    const reference = speaks ? bestMatch : Math.max(ranked.match, bestMatch);
    const shortfall = reference > 0 && upheld ? -score * Math.min(MOST_SHORTFALL, 1 - match / reference) : 0;
    offers.push({
      ...memoryOffer(survey, present, { ...parts, shortfall }),
      source: upheld ? source : undefined,
    });
  }

  if (only !== 'episodes' && offers.some((offer) => offer.source)) return offers;
  return [...offers, { parts: { ...parts, outdated: matchIsOutdated ? -OUTDATED_LOSS * score : 0 }, source }];
}

function memoryOffer({ inquiry }: FullSurvey, memory: Memory, parts: Offer['parts']): Offer {
  const score = total({ parts });
  const decay = -DECAY_LOSS * (1 - memory.strength) * score;
  return {
    memory,
    parts: { ...parts, decay, kind: inquiry.kinds.includes(memory.kind) ? KIND_GAIN * score : 0 },
  };
}

/** A memory whose evidence didn't make the page is scored against the best episode, by how their texts match. */
function scoreAlone({ survey, ranking }: Request, id: string): number {
  const [top] = ranking.episodes;
  const match = matchOf(survey, id);
  if (!top) return match / 2;
  const score = top.score * Math.min(1.05, match / (top.match || match)) ** 2;
  // Evidence that was ranked has had its chance, with every signal and this memory's help.
  return ranking.grounded.has(id) ? Math.min(score, (ranking.episodes.at(-1) as RankedEpisode).score) : score;
}

function matchOf({ memories }: FullSurvey, id: string): number {
  return ownMatch(memories, memories.view.shelf.indexOf(id));
}

function isRelevant(survey: FullSurvey, id: string): boolean {
  return relevanceOf(survey, survey.memories, survey.memories.view.shelf.indexOf(id)) === 'clear';
}

function quotedShare({ evidence }: Memory, { id, text }: Episode): number {
  return (evidence.find(({ episodeId }) => episodeId === id)?.quote.length ?? 0) / text.length;
}

function total({ parts }: Pick<Offer, 'parts'>): number {
  return Object.values(parts).reduce((sum, part) => sum + part, 0);
}

/** Of a memory and its evidence, only the one that comes first stays, and it stays once. */
function withoutRepeats(offers: Offer[]): Offer[] {
  const memories = new Set<string>();
  const quoted = new Set<string>();
  const shown = new Set<string>();
  return offers
    .flatMap((offer) => {
      const { memory, source } = offer;
      const episodeIds = memory?.evidence.map(({ episodeId }) => episodeId) ?? [];
      if (memory && memories.has(memory.id)) return [];
      if (memory && (!source || !episodeIds.some((id) => shown.has(id)))) {
        memories.add(memory.id);
        for (const id of episodeIds) quoted.add(id);
        return [offer];
      }
      if (!source || quoted.has(source.episode.id) || shown.has(source.episode.id)) return [];
      shown.add(source.episode.id);
      return [{ ...offer, memory: undefined }];
    })
    .filter(({ memory, source }) => memory || !quoted.has(source?.episode.id ?? ''));
}

function toFinding(offer: Offer, standings: Standings, explain: boolean): Finding {
  const { memory, source } = offer;
  const parts = Object.entries(offer.parts).filter(([, part]) => part !== 0);
  const scored = { score: total(offer), ...(explain && { explanation: Object.fromEntries(parts) }) };
  if (memory) {
    const opponents = memory.disputedWith.flatMap((id) => standings.get(id) ?? []);
    return { hit: { type: 'memory', ...scored, text: memory.claim, memory }, source, opponents };
  }
  const { episode, excerpt, outdated } = source as Source;
  return { hit: { type: 'episode', ...scored, text: excerpt(), outdated, episode } };
}
