import type { Episode } from '../../memory/records/episode.js';
import type { Memory } from '../../memory/records/memory.js';
import type { RankedEpisode, Ranking } from '../ranking/rank.js';
import { relevanceOf } from '../ranking/relevance.js';
import { ownMatch } from '../ranking/signals.js';
import type { FullSurvey } from '../ranking/survey.js';
import { contributions } from '../ranking/weights.js';
import type { RecallOptions } from '../recall-schemas.js';
import type { Standings } from './standings.js';

/** A memory speaks for its episode if it matches this well beside it, or quotes this much of it. */
const ENOUGH_OF_THE_MATCH = 0.7;
const ENOUGH_OF_THE_TEXT = 0.7;

/** The share of its message's score that a memory can lose by matching less well than another of its memories. */
const MOST_SHORTFALL = 0.4;

/** The share of its score that outdated words lose. They stay findable, for questions about the past. */
const OUTDATED_LOSS = 0.1;

/** The share that a fully decayed memory loses: enough to settle a tie, never enough to hide a match. */
const DECAY_LOSS = 0.03;

/** The share that a memory gains when the question asks for its kind, such as a decision. */
const KIND_GAIN = 0.05;

/** A memory that matches better than the best episode counts as at most this much better. */
const MOST_LEAD = 1.05;

/** With no episode to be scored against, a memory's match is brought to about the range of their scores. */
const MATCH_TO_SCORE = 0.5;

export interface Source {
  episode: Episode;
  excerpt: () => string;
  /** The words of it that no longer hold. */
  outdatedQuotes: string[];
  /** The id of the turn before it, if that ends in a question. */
  repliesTo: string | undefined;
  /** It matches only through its neighbours, its speaker or a faint likeness. */
  incidental: boolean;
}

/** A possible hit. Its score is the sum of `parts`. */
export interface Offer {
  parts: Record<string, number>;
  source?: Source;
  memory?: Memory;
}

/** What a search has found, and what it wants. */
export interface Found {
  survey: FullSurvey;
  ranking: Omit<Ranking, 'survey'>;
  only: RecallOptions['only'];
}

/** What a ranked episode offers: the memories that speak for it, or else itself and what replaced its words. */
export function episodeOffers(
  { survey, only }: Found,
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
    const present = presentValue(survey, standings, memory);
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

/** What a memory offers that matched by its own text, and that no loaded episode cites. */
export function loneMemoryOffers(found: Found, standings: Standings, id: string): Offer[] {
  const memory = standings.get(id);
  const present = memory && presentValue(found.survey, standings, memory);
  return present ? [memoryOffer(found.survey, present, { memory: scoreAlone(found, id) })] : [];
}

/** The value that holds in a memory's place, unless a filter hides it. */
function presentValue({ memories }: FullSurvey, standings: Standings, memory: Memory): Memory | undefined {
  const present = standings.present(memory);
  const { segment, visible } = memories.view;
  return present && visible[segment.indexOf(present.id)] ? present : undefined;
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
function scoreAlone({ survey, ranking }: Found, id: string): number {
  const [top] = ranking.episodes;
  const match = matchOf(survey, id);
  if (!top) return match * MATCH_TO_SCORE;
  const score = top.score * Math.min(MOST_LEAD, match / (top.match || match)) ** 2;
  // Evidence that was ranked has had its chance, with every signal and this memory's help.
  return ranking.grounded.has(id) ? Math.min(score, (ranking.episodes.at(-1) as RankedEpisode).score) : score;
}

function matchOf({ memories }: FullSurvey, id: string): number {
  return ownMatch(memories, memories.view.segment.indexOf(id));
}

function isRelevant(survey: FullSurvey, id: string): boolean {
  return relevanceOf(survey, survey.memories, survey.memories.view.segment.indexOf(id)) === 'clear';
}

function quotedShare({ evidence }: Memory, { id, text }: Episode): number {
  return (evidence.find(({ episodeId }) => episodeId === id)?.quote.length ?? 0) / text.length;
}

export function total({ parts }: Pick<Offer, 'parts'>): number {
  return Object.values(parts).reduce((sum, part) => sum + part, 0);
}
