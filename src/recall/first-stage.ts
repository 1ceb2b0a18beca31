import type { Binding } from '../ledger/binding.js';
import { runSteps, type Steps } from '../memory/steps.js';
import { runInSlices } from '../storage/share-event-loop.js';
import {
  type IdfByTerm,
  inverseFrequency,
  type Occurrences,
  occurrencesOf,
  scoreSessions,
  scoreTexts,
  scoreWindows,
} from './bm25.js';
import type { EmbeddedQuestion, ParsedQuery } from './query.js';
import { type IndexView, normalise, type SubjectViews } from './view.js';

/** `meaning` is scaled over at least this range of similarity, since the mean of a few texts is unreliable. */
const LEAST_SPREAD = 0.25;

/** The keywords of a larger subject are scored in steps, between which other requests are served. */
const MOST_TEXTS_AT_ONCE = 50_000;

/** How each text of a segment matches by keyword. Episodes and memories are on one scale. */
interface KeywordMatches {
  view: IndexView;
  /** BM25, where the best text has 1. */
  keywords: Float32Array;
  /** The share of the question's terms that a text has, weighted by IDF. */
  coverage: Float32Array;
  /** The share of the question's word pairs that it has. */
  phrases: (index: number) => number;
  /** The share of the named speakers' terms that it has. */
  speakers: (index: number) => number;
  /** 1 if it has one of the question's aliases, whole. */
  alias: (index: number) => number;
}

export interface Matches extends KeywordMatches {
  /** Vector similarity: 0 is the subject's average text and 1 its closest. */
  meaning: Float32Array;
  /** The cosine of its closest passage, estimated from binary vectors. NaN without a vector. */
  cosines: Float32Array;
  /** The number of that passage. */
  parts: Uint16Array;
}

/** First-stage scores: what the cached index gives for every text of a subject. */
interface KeywordStage<Found extends KeywordMatches = Matches> {
  binding: Binding;
  query: ParsedQuery;
  idfByTerm: IdfByTerm;
  episodes: Found;
  memories: Found;
  /** For each episode. */
  nearbyKeywords: Float32Array;
  /** For each session. */
  sessionKeywords: Float32Array;
}

export interface FirstStage extends KeywordStage {
  question: EmbeddedQuestion | undefined;
  /** Puts an exact cosine on the scale of `meaning`. */
  meaningOf(cosine: number): number;
}

/** Scores each subject by keyword. The subjects share word statistics and scales, so their scores can be compared. */
export async function scoreKeywords(
  subjects: SubjectViews[],
  query: ParsedQuery,
): Promise<KeywordStage<KeywordMatches>[]> {
  const steps = keywordSteps(subjects, query);
  const isLarge = subjects.some(({ episodes }) => episodes.count > MOST_TEXTS_AT_ONCE);
  return isLarge ? runInSlices(steps) : runSteps(steps);
}

function* keywordSteps(subjects: SubjectViews[], query: ParsedQuery): Steps<KeywordStage<KeywordMatches>[]> {
  const inEpisodes = subjects.map(({ episodes: view }) => ({
    view,
    terms: query.terms.map((term) => occurrencesOf(view, term)),
  }));
  const total = inEpisodes.reduce((sum, { view }) => sum + view.count, 0);
  const idfByTerm = new Map(
    query.terms.map((term, place) => {
      const matching = inEpisodes.reduce((sum, { terms }) => sum + (terms[place]?.indexes.length ?? 0), 0);
      return [term, inverseFrequency(matching, total)];
    }),
  );
  const matchesIn = (view: IndexView, occurrences: Occurrences[]): KeywordMatches => {
    const { bm25, coverage } = scoreTexts(view, occurrences, idfByTerm);
    const aliases = query.aliases.map((terms) => shareOf(view, terms));
    return {
      view,
      keywords: bm25,
      coverage,
      phrases: shareOf(view, query.pairs),
      speakers: shareOf(view, query.speakerTerms),
      alias: (index) => Number(aliases.some((share) => share(index) === 1)),
    };
  };
  yield;
  const bySession = scoreSessions(inEpisodes);
  const stages: KeywordStage<KeywordMatches>[] = [];
  for (const [subject, { binding, episodes, memories }] of subjects.entries()) {
    const occurrences = inEpisodes[subject]?.terms ?? [];
    yield;
    const nearbyKeywords = scoreWindows(episodes, occurrences, idfByTerm);
    yield;
    const inMemories = query.terms.map((term) => occurrencesOf(memories, term));
    stages.push({
      binding,
      query,
      idfByTerm,
      episodes: matchesIn(episodes, occurrences),
      memories: matchesIn(memories, inMemories),
      nearbyKeywords,
      sessionKeywords: bySession[subject] as Float32Array,
    });
  }
  yield;
  normalise(stages.flatMap(({ episodes, memories }) => [episodes.keywords, memories.keywords]));
  normalise(stages.map(({ nearbyKeywords }) => nearbyKeywords));
  normalise(bySession);
  return stages;
}

/** The share of some terms that a text has. Looked up on first use, since few searches need them all. */
function shareOf({ segment, visible, arrays }: IndexView, terms: string[]): (index: number) => number {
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

/** Adds vector similarity. A text that has no vector yet gets its keyword score instead, so that it can still rank. */
export async function scoreVectors(
  byKeyword: KeywordStage<KeywordMatches>[],
  question: EmbeddedQuestion | undefined,
): Promise<{ stages: FirstStage[]; withVectors: number }> {
  const withCosines = async (matches: KeywordMatches): Promise<Matches> => {
    const { segment, visible, arrays } = matches.view;
    const estimates = segment.estimateCosines(question, visible, arrays);
    return { ...matches, meaning: arrays.floats(visible.length), ...(await estimates) };
  };
  const stages = await Promise.all(
    byKeyword.map(async (stage) => {
      const [episodes, memories] = await Promise.all([
        withCosines(stage.episodes),
        withCosines(stage.memories),
      ]);
      return { ...stage, episodes, memories };
    }),
  );

  const all = stages.flatMap(({ episodes, memories }) => [episodes, memories]);
  const { mean, most, count } = spreadOf(all.map(({ cosines }) => cosines));
  const floor = Math.min(mean, most - LEAST_SPREAD * (1 - (question?.baseline ?? 0)));
  const meaningOf = (cosine: number): number => Math.max(0, (cosine - floor) / (most - floor));
  for (const matches of all) fillMeaning(matches, floor, 1 / (most - floor));
  return {
    stages: stages.map((stage) => ({
      ...stage,
      question,
      meaningOf,
    })),
    withVectors: count,
  };
}

function fillMeaning({ cosines, keywords, meaning }: Matches, floor: number, scale: number): void {
  for (let index = 0; index < cosines.length; index++) {
    const above = (cosines[index] as number) - floor;
    // This is max(0, above) without a branch, which would be mispredicted half of the time.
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

/** Similarity runs from 0, for unrelated texts, to 1. From here on a text is on the question's topic. */
const CLEARLY_SIMILAR = 0.25;

/** A less similar text is only weakly relevant, unless its keywords cover this much of the question. */
const SOMEWHAT_SIMILAR = 0.15;
const MUCH_OF_THE_QUESTION = 0.3;

export function similarityOf({ question }: FirstStage, cosine: number): number {
  const baseline = question?.baseline ?? 0;
  return (cosine - baseline) / (1 - baseline);
}

/**
 * `clear` is enough to answer a question with, and `weak` is worth showing beside something that is.
 * Scores can't tell this, because they are relative to the best match, however poor.
 */
export type Relevance = 'clear' | 'weak' | 'none';

export function relevanceOf(
  stage: FirstStage,
  matches: Matches,
  index: number,
  exactCosine?: number,
): Relevance {
  const similarity = similarityOf(stage, exactCosine ?? (matches.cosines[index] as number));
  const coverage = matches.coverage[index] ?? 0;
  if (similarity >= CLEARLY_SIMILAR || coverage >= MUCH_OF_THE_QUESTION) return 'clear';
  if (coverage > 0) return similarity < SOMEWHAT_SIMILAR ? 'weak' : 'clear';
  return similarity >= SOMEWHAT_SIMILAR ? 'weak' : 'none';
}
