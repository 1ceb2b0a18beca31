import type { Binding } from '../../ledger/binding.js';
import { normalise } from './best.js';
import type { EmbeddedQuestion } from './embed-question.js';
import type { Inquiry } from './inquiry.js';
import {
  type IdfByTerm,
  inverseFrequency,
  type Occurrences,
  occurrencesOf,
  scoreSittings,
  scoreTexts,
  scoreWindows,
} from './keywords.js';
import type { Views } from './open-views.js';
import type { View } from './view.js';

/** The narrowest range of similarity that `meaning` spans. Among a handful of texts, their mean says little. */
const LEAST_SPREAD = 0.25;

/** How each text of a segment matches by keyword. Episodes and memories are on one scale. */
export interface KeywordMatches {
  view: View;
  /** BM25, where the best text has 1. */
  keywords: Float32Array;
  /** The share of the question's terms that a text has, by IDF; then of its pairs and speakers. */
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

/** All that the cached index can say about a question, for every text of a subject. */
export interface Survey<Found extends KeywordMatches = Matches> {
  binding: Binding;
  inquiry: Inquiry;
  idfByTerm: IdfByTerm;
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
}

/** One survey for each subject. They share word statistics and scales, so their scores can be compared. */
export function surveyKeywords(subjects: Views[], inquiry: Inquiry): Survey<KeywordMatches>[] {
  const inEpisodes = subjects.map(({ episodes: view }) => ({
    view,
    terms: inquiry.terms.map((term) => occurrencesOf(view, term)),
  }));
  const total = inEpisodes.reduce((sum, { view }) => sum + view.count, 0);
  const idfByTerm = new Map(
    inquiry.terms.map((term, place) => {
      const matching = inEpisodes.reduce((sum, { terms }) => sum + (terms[place]?.indexes.length ?? 0), 0);
      return [term, inverseFrequency(matching, total)];
    }),
  );
  const matchesIn = (view: View, occurrences: Occurrences[]): KeywordMatches => {
    const { bm25, coverage } = scoreTexts(view, occurrences, idfByTerm);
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
  const bySitting = scoreSittings(inEpisodes);
  const surveys = subjects.map(({ binding, episodes, memories }, subject) => {
    const occurrences = inEpisodes[subject]?.terms ?? [];
    const inMemories = inquiry.terms.map((term) => occurrencesOf(memories, term));
    return {
      binding,
      inquiry,
      idfByTerm,
      episodes: matchesIn(episodes, occurrences),
      memories: matchesIn(memories, inMemories),
      nearbyKeywords: scoreWindows(episodes, occurrences, idfByTerm),
      sittingKeywords: bySitting[subject] as Float32Array,
    };
  });
  normalise(surveys.flatMap(({ episodes, memories }) => [episodes.keywords, memories.keywords]));
  normalise(surveys.map(({ nearbyKeywords }) => nearbyKeywords));
  normalise(bySitting);
  return surveys;
}

/** The share of some terms that a text has. Looked up on first use, since few searches need them all. */
function shareOf({ segment, visible, arrays }: View, terms: string[]): (index: number) => number {
  let counts: Uint8Array | undefined;
  return (index) => {
    if (terms.length === 0) return 0;
    if (!counts) {
      const counted = arrays.bytes(visible.length);
      for (const term of terms) segment.forEachMatch(term, (at) => (counted[at] = (counted[at] ?? 0) + 1));
      counts = counted;
    }
    return (counts[index] ?? 0) / terms.length;
  };
}

/** Adds closeness by vector. Where a text has none, its keywords stand in, so a new message competes at once. */
export async function surveyVectors(
  byKeyword: Survey<KeywordMatches>[],
  question: EmbeddedQuestion | undefined,
): Promise<{ surveys: FullSurvey[]; withVectors: number }> {
  const withCloseness = async (matches: KeywordMatches): Promise<Matches> => {
    const { segment, visible, arrays } = matches.view;
    const closeness = segment.closeness(question, visible, arrays);
    return { ...matches, meaning: arrays.floats(visible.length), ...(await closeness) };
  };
  const surveys = await Promise.all(
    byKeyword.map(async (survey) => {
      const [episodes, memories] = await Promise.all([
        withCloseness(survey.episodes),
        withCloseness(survey.memories),
      ]);
      return { ...survey, episodes, memories };
    }),
  );

  const all = surveys.flatMap(({ episodes, memories }) => [episodes, memories]);
  const { mean, most, count } = spreadOf(all.map(({ cosines }) => cosines));
  const floor = Math.min(mean, most - LEAST_SPREAD * (1 - (question?.baseline ?? 0)));
  const meaningOf = (cosine: number): number => Math.max(0, (cosine - floor) / (most - floor));
  for (const matches of all) fillMeaning(matches, floor, 1 / (most - floor));
  return {
    surveys: surveys.map((survey) => ({
      ...survey,
      question,
      meaningOf,
    })),
    withVectors: count,
  };
}

function fillMeaning({ cosines, keywords, meaning }: Matches, floor: number, scale: number): void {
  for (let index = 0; index < cosines.length; index++) {
    const above = (cosines[index] as number) - floor;
    // Half of all texts are below the floor, so a branch on that would be mispredicted at every other one.
    meaning[index] = Number.isNaN(above)
      ? (keywords[index] as number)
      : (above + Math.abs(above)) * 0.5 * scale;
  }
}

function spreadOf(lists: Float32Array[]): { mean: number; most: number; count: number } {
  let sum = 0;
  let count = 0;
  let most = -1;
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
