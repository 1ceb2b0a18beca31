import { highest, normalise } from './best.js';
import type { EmbeddedQuestion } from './embed-question.js';
import type { Inquiry } from './inquiry.js';
import {
  type Occurrences,
  occurrencesOf,
  type Rarities,
  rarity,
  scoreSittings,
  scoreTexts,
  scoreWindows,
} from './keywords.js';
import type { Views } from './open-views.js';
import type { View } from './view.js';

/** The narrowest range of similarity that `meaning` spans. Among a handful of texts, their mean says little. */
const LEAST_SPREAD = 0.25;

/** How each text of a shelf matches by keyword. Episodes and memories are on one scale. */
export interface KeywordMatches {
  view: View;
  /** BM25, where the best text has 1. */
  keywords: Float32Array;
  /** The share of the question's terms that a text has, by rarity; then of its pairs and speakers. */
  coverage: Float32Array;
  phrases: (index: number) => number;
  speakers: (index: number) => number;
  /** 1 if it has one of the question's aliases, whole. */
  alias: (index: number) => number;
}

export interface Matches extends KeywordMatches {
  /** Closeness by vector: 0 is the subject's average text and 1 its closest. */
  meaning: Float32Array;
  /** Estimated from signs, with the passage that it is for. NaN without a vector. */
  cosines: Float32Array;
  parts: Uint16Array;
}

/** All that the resident index can say about a question, for every text of a subject. */
export interface Survey<Found extends KeywordMatches = Matches> {
  inquiry: Inquiry;
  rarities: Rarities;
  episodes: Found;
  memories: Found;
  /** For each episode. */
  nearbyKeywords: Float32Array;
  /** For each sitting. */
  sittingKeywords: Float32Array;
}

export interface FullSurvey extends Survey {
  question: EmbeddedQuestion | undefined;
  /** Puts an exact cosine on the scale of `meaning`. */
  meaningOf(cosine: number): number;
  sittingMeaning: Float32Array;
  /** How many visible texts have no vector from this embedder. */
  unembedded: number;
}

export function surveyKeywords(views: Views, inquiry: Inquiry): Survey<KeywordMatches> {
  const inEpisodes = inquiry.terms.map((term) => occurrencesOf(views.episodes, term));
  const inMemories = inquiry.terms.map((term) => occurrencesOf(views.memories, term));
  const rarities = new Map(
    inEpisodes.map(({ term, indexes }) => [term, rarity(indexes.length, views.episodes.count)]),
  );
  const matchesIn = (view: View, occurrences: Occurrences[]): KeywordMatches => {
    const { bm25, coverage } = scoreTexts(view, occurrences, rarities);
    const aliases = inquiry.aliases.map((terms) => shareOf(view, terms));
    return {
      view,
      keywords: bm25,
      coverage,
      phrases: shareOf(view, inquiry.pairs),
      speakers: shareOf(view, inquiry.speakerTerms),
      alias: (index) => Number(aliases.some((share) => share(index) === 1)),
    };
  };
  const episodes = matchesIn(views.episodes, inEpisodes);
  const memories = matchesIn(views.memories, inMemories);
  const most = Math.max(highest(episodes.keywords), highest(memories.keywords));
  normalise(episodes.keywords, most);
  normalise(memories.keywords, most);
  return {
    inquiry,
    rarities,
    episodes,
    memories,
    nearbyKeywords: normalise(scoreWindows(views.episodes, inEpisodes, rarities)),
    sittingKeywords: normalise(scoreSittings(views.episodes, inEpisodes)),
  };
}

/** The share of some terms that a text has. Looked up on first use, since few searches need them all. */
function shareOf({ shelf, visible }: View, terms: string[]): (index: number) => number {
  let counts: Uint8Array | undefined;
  return (index) => {
    if (terms.length === 0) return 0;
    if (!counts) {
      const counted = new Uint8Array(visible.length);
      for (const term of terms) shelf.forEachMatch(term, (at) => (counted[at] = (counted[at] ?? 0) + 1));
      counts = counted;
    }
    return (counts[index] ?? 0) / terms.length;
  };
}

/** Adds closeness by vector. Where a text has none, its keywords stand in, so a new message competes at once. */
export function surveyVectors(
  survey: Survey<KeywordMatches>,
  question: EmbeddedQuestion | undefined,
): FullSurvey {
  const [episodes, memories] = [survey.episodes, survey.memories].map((matches): Matches => {
    const { shelf, visible } = matches.view;
    return { ...matches, meaning: matches.keywords.slice(), ...shelf.closeness(question, visible) };
  }) as [Matches, Matches];

  const { mean, most, count } = spreadOf([episodes.cosines, memories.cosines]);
  const floor = Math.min(mean, most - LEAST_SPREAD * (1 - (question?.baseline ?? 0)));
  const meaningOf = (cosine: number): number => Math.max(0, (cosine - floor) / (most - floor));
  for (const { cosines, meaning } of [episodes, memories]) {
    for (let index = 0; index < cosines.length; index++) {
      const cosine = cosines[index] as number;
      if (!Number.isNaN(cosine)) meaning[index] = meaningOf(cosine);
    }
  }

  const { sitting, sittings } = episodes.view.shelf;
  const sittingMeaning = new Float32Array(sittings);
  for (let index = 0; index < episodes.meaning.length; index++) {
    const number = sitting[index] as number;
    sittingMeaning[number] = Math.max(sittingMeaning[number] as number, episodes.meaning[index] as number);
  }
  const unembedded = episodes.view.count + memories.view.count - count;
  return { ...survey, episodes, memories, question, meaningOf, sittingMeaning, unembedded };
}

function spreadOf(lists: Float32Array[]): { mean: number; most: number; count: number } {
  let [sum, count, most] = [0, 0, -1];
  for (const cosines of lists) {
    for (let index = 0; index < cosines.length; index++) {
      const cosine = cosines[index] as number;
      if (Number.isNaN(cosine)) continue;
      sum += cosine;
      count += 1;
      if (cosine > most) most = cosine;
    }
  }
  return { mean: sum / (count || 1), most, count };
}
