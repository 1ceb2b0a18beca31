import type { Binding } from '../ledger/binding.js';
import type { View } from '../ledger/memories.js';
import { groupBy } from '../memory/collections.js';
import type { Episode } from '../memory/records/episode.js';
import { type MemoryFilter, passesFilters } from '../memory/records/filters.js';
import type { Memory } from '../memory/records/memory.js';
import { shareEventLoop } from '../storage/share-event-loop.js';
import { type FirstStage, relevanceOf, similarityOf } from './first-stage.js';
import { excerptOf } from './passages.js';
import type { RankedEpisode, Ranking } from './rank.js';
import { readHits, type Standings } from './read-hits.js';
import type { Hit, RecallOptions } from './recall-schemas.js';
import { contributions, ownMatch } from './signals.js';

/** A message is incidental when its keywords, meaning, question and date all match less well than this. */
const ASKED_ABOUT = 0.3;

/** In characters. */
const LONG_PASTE = 100_000;

/** A hit, and what a caller that renders it may want beside it. */
export interface SearchResult {
  hit: Hit;
  /** The episode that is the hit, or through which the memory was found. */
  source?: HitSource;
  /** For a disputed memory, the other side. */
  opponents?: Memory[];
}

interface HitRequest extends RankedSearch {
  /** What the hits are marked with, when several subjects are read. */
  subject?: string;
  times: View;
  filter: MemoryFilter;
  limit: number;
  explain: boolean;
}

/** Turns ranked episodes into hits. Where a memory says what matched, it is the hit, and its evidence is not. */
export async function gatherHits(binding: Binding, request: HitRequest): Promise<SearchResult[]> {
  const { stage, ranking, times, only } = request;
  const episodeIds = ranking.episodes.map(({ id }) => id);
  const { episodes, citations, unaccepted, standings } = await readHits(
    binding,
    episodeIds,
    ranking.memoryIds,
    times,
  );
  // Reading a long paste takes as long as excerpting it, so other requests get a turn in between.
  if (episodes.some(({ text }) => text.length > LONG_PASTE)) await shareEventLoop();
  const citationsOf = groupBy(citations, ({ episodeId }) => episodeId);
  const rankedById = new Map(ranking.episodes.map((ranked) => [ranked.id, ranked]));

  const rawHits = episodes.flatMap((episode) => {
    const ranked = rankedById.get(episode.id) as RankedEpisode;
    const spans = citationsOf.get(episode.id) ?? [];
    const ids = new Set(spans.map(({ memoryId }) => memoryId));
    const cited = [...ids].flatMap((id) => standings.get(id) ?? []);
    const excerpt = (): string => excerptOf(episode.text, stage.idfByTerm, ranked.passage);
    const outdated = new Set(
      cited.flatMap((memory) => (standings.outdates(memory, episode.id) ? memory.id : [])),
    );
    const outdatedQuotes = spans
      .filter(({ memoryId }) => outdated.has(memoryId))
      .map(({ spanStart, spanEnd }) => episode.text.slice(spanStart, spanEnd));
    const { repliesTo } = ranked;
    const similarity = ranked.cosine === undefined ? 0 : similarityOf(stage, ranked.cosine);
    const source = {
      episode,
      excerpt,
      outdatedQuotes,
      repliesTo,
      similarity,
      incidental: isIncidental(ranked),
    };
    const rawHits = episodeHits(request, standings, ranked, source, cited);
    // An agent's write that review has not accepted must not reach a prompt as a message.
    return unaccepted.has(episode.id) ? onlyMemories(rawHits) : rawHits;
  });
  const alreadyCited = new Set(citations.map(({ memoryId }) => memoryId));
  const alone = ranking.memoryIds.filter((id) => !alreadyCited.has(id));
  rawHits.push(...alone.flatMap((id) => loneMemoryHits(request, standings, id)));

  const wanted = rawHits.filter(({ memory }) =>
    memory ? only !== 'episodes' && passesFilters(memory, request.filter) : only !== 'memories',
  );
  return withoutRepeats(wanted.sort((a, b) => total(b) - total(a)))
    .slice(0, request.limit)
    .map((rawHit) => toResult(rawHit, standings, request));
}

function onlyMemories(rawHits: RawHit[]): RawHit[] {
  return rawHits.flatMap(({ memory, parts }) => (memory ? { memory, parts } : []));
}

function isIncidental({ signals }: RankedEpisode): boolean {
  const { keywords = 0, meaning = 0, answers = 0, date = 0 } = signals;
  return Math.max(keywords, meaning, answers, date) < ASKED_ABOUT;
}

function toResult(rawHit: RawHit, standings: Standings, { subject, explain }: HitRequest): SearchResult {
  const { memory, source } = rawHit;
  const parts = Object.entries(rawHit.parts).filter(([, part]) => part !== 0);
  const scored = {
    ...(subject && { subject }),
    score: total(rawHit),
    ...(explain && { explanation: Object.fromEntries(parts) }),
  };
  if (memory) {
    const opponents = memory.disputedWith.flatMap((id) => standings.get(id) ?? []);
    return { hit: { type: 'memory', ...scored, text: memory.claim, memory }, source, opponents };
  }
  const { episode, excerpt, outdatedQuotes } = source as HitSource;
  return {
    hit: { type: 'episode', ...scored, text: excerpt(), outdated: outdatedQuotes.length > 0, episode },
    source,
  };
}

/** A memory replaces its episode as the hit if it has this share of the episode's match, or quotes this share of its text. */
const ENOUGH_OF_THE_MATCH = 0.7;
const ENOUGH_OF_THE_TEXT = 0.7;

/** The share of its message's score that a memory can lose by matching less well than another of its memories. */
const MOST_SHORTFALL = 0.4;

/** The share of its score that outdated words lose. They stay findable, for questions about the past. */
const OUTDATED_LOSS = 0.1;

/** The share that a fully decayed memory loses. It is small, so that decay only breaks near ties. */
const DECAY_LOSS = 0.03;

/** The share that a memory gains when the question asks for its kind, such as a decision. */
const KIND_GAIN = 0.05;

/** A memory that matches better than the best episode counts as at most this much better. */
const MOST_LEAD = 1.05;

/** With no episode to be scored against, a memory's match is brought to about the range of their scores. */
const MATCH_TO_SCORE = 0.5;

export interface HitSource {
  episode: Episode;
  excerpt: () => string;
  /** The words of it that no longer hold. */
  outdatedQuotes: string[];
  /** The id of the turn before it, if that ends in a question. */
  repliesTo: string | undefined;
  /** How like the query its closest passage is, from 0 to 1, whatever the other hits are like. 0 without vectors. */
  similarity: number;
  /** It matches only through its neighbours, its speaker or a weak similarity. */
  incidental: boolean;
}

/** A hit before repeats are removed. Its score is the sum of `parts`. */
interface RawHit {
  parts: Record<string, number>;
  source?: HitSource;
  memory?: Memory;
}

/** What a search has found, and what it wants. */
interface RankedSearch {
  stage: FirstStage;
  ranking: Omit<Ranking, 'stage'>;
  only: RecallOptions['only'];
}

/** The hits for a ranked episode: the memories that stand in for it, or else itself and the values that replaced its words. */
function episodeHits(
  { stage, only }: RankedSearch,
  standings: Standings,
  ranked: RankedEpisode,
  source: HitSource,
  cited: Memory[],
): RawHit[] {
  const { id, score } = ranked;
  const parts = contributions(ranked.signals);
  const bestMatch = Math.max(...cited.map((memory) => matchOf(stage, memory.id)));
  const speaksFor = (memory: Memory): boolean =>
    matchOf(stage, memory.id) >= ENOUGH_OF_THE_MATCH * Math.max(ranked.match, bestMatch, Number.EPSILON) ||
    quotedShare(memory, source.episode) >= ENOUGH_OF_THE_TEXT;

  const spokenFor = cited.some((memory) => speaksFor(memory) && standings.upholds(memory, id));

  const rawHits: RawHit[] = [];
  let matchIsOutdated = false;
  for (const memory of cited) {
    const upheld = standings.upholds(memory, id);
    // The indexed claim of a corrected memory is the correction, so its match says nothing of the old words.
    const speaks = speaksFor(memory) || (!upheld && cited.length === 1);
    const present = presentValue(stage, standings, memory);
    matchIsOutdated ||= speaks && !upheld;
    const match = matchOf(stage, memory.id);
    // Once a memory stands in for the message, the rest of what it said can only be found through the others.
    const follows = only === 'memories' ? match > 0 : spokenFor && upheld && isRelevant(stage, memory.id);
    if (!present || !(speaks || follows)) continue;
    const reference = speaks ? bestMatch : Math.max(ranked.match, bestMatch);
    const shortfall = reference > 0 && upheld ? -score * Math.min(MOST_SHORTFALL, 1 - match / reference) : 0;
    rawHits.push({
      ...memoryHit(stage, present, { ...parts, shortfall }),
      source: upheld ? source : undefined,
    });
  }

  if (only !== 'episodes' && rawHits.some((rawHit) => rawHit.source)) return rawHits;
  return [
    ...rawHits,
    { parts: { ...parts, outdated: matchIsOutdated ? -OUTDATED_LOSS * score : 0 }, source },
  ];
}

/** The hit for a memory that matched by its own text, and that cites no loaded episode. */
function loneMemoryHits(found: RankedSearch, standings: Standings, id: string): RawHit[] {
  const memory = standings.get(id);
  const present = memory && presentValue(found.stage, standings, memory);
  return present ? [memoryHit(found.stage, present, { memory: scoreAlone(found, id) })] : [];
}

/** The value that holds in a memory's place, unless a filter hides it. */
function presentValue({ memories }: FirstStage, standings: Standings, memory: Memory): Memory | undefined {
  const present = standings.present(memory);
  const { segment, visible } = memories.view;
  return present && visible[segment.indexOf(present.id)] ? present : undefined;
}

function memoryHit({ query }: FirstStage, memory: Memory, parts: RawHit['parts']): RawHit {
  const score = total({ parts });
  const decay = -DECAY_LOSS * (1 - memory.strength) * score;
  return {
    memory,
    parts: { ...parts, decay, kind: query.kinds.includes(memory.kind) ? KIND_GAIN * score : 0 },
  };
}

/** A memory whose evidence didn't make the page is scored against the best episode, by how their texts match. */
function scoreAlone({ stage, ranking }: RankedSearch, id: string): number {
  const [top] = ranking.episodes;
  const match = matchOf(stage, id);
  if (!top) return match * MATCH_TO_SCORE;
  const score = top.score * Math.min(MOST_LEAD, match / (top.match || match)) ** 2;
  // If its evidence was ranked, that score already counted this memory, so it may not pass the loaded episodes.
  return ranking.grounded.has(id) ? Math.min(score, (ranking.episodes.at(-1) as RankedEpisode).score) : score;
}

function matchOf({ memories }: FirstStage, id: string): number {
  return ownMatch(memories, memories.view.segment.indexOf(id));
}

function isRelevant(stage: FirstStage, id: string): boolean {
  return relevanceOf(stage, stage.memories, stage.memories.view.segment.indexOf(id)) === 'clear';
}

function quotedShare({ evidence }: Memory, { id, text }: Episode): number {
  return (evidence.find(({ episodeId }) => episodeId === id)?.quote.length ?? 0) / text.length;
}

function total({ parts }: Pick<RawHit, 'parts'>): number {
  return Object.values(parts).reduce((sum, part) => sum + part, 0);
}

/** Removes repeated hits. Of a memory and its evidence, the one that ranks higher is kept. */
function withoutRepeats(rawHits: RawHit[]): RawHit[] {
  const memories = new Set<string>();
  const quoted = new Set<string>();
  const shown = new Set<string>();
  return rawHits
    .flatMap((rawHit) => {
      const { memory, source } = rawHit;
      const episodeIds = memory?.evidence.map(({ episodeId }) => episodeId) ?? [];
      if (memory && memories.has(memory.id)) return [];
      if (memory && (!source || !episodeIds.some((id) => shown.has(id)))) {
        memories.add(memory.id);
        for (const id of episodeIds) quoted.add(id);
        return [rawHit];
      }
      if (!source || quoted.has(source.episode.id) || shown.has(source.episode.id)) return [];
      shown.add(source.episode.id);
      return [{ ...rawHit, memory: undefined }];
    })
    .filter(({ memory, source }) => memory || !quoted.has(source?.episode.id ?? ''));
}
