import { binaryWidth, CosineEstimator } from '../../storage/search/binary-vectors.js';
import type { ComparedPassage } from '../../storage/search/passage-cache.js';
import { NONE } from '../../storage/search/segment.js';
import type { Stretch } from '../passages.js';
import { best } from './best.js';
import { type Citation, citationsOf } from './citations.js';
import { kinships, novelty } from './kinship.js';
import { addTokenSignals, closestClause, NEARBY_TURNS } from './late-interaction.js';
import { type Relevance, relevanceOf } from './relevance.js';
import { indexSignals, ownMatch, questionBefore, roughScores } from './signals.js';
import type { FullSurvey, Matches } from './survey.js';
import { entryAt, turnFrom } from './view.js';
import { type Signals, scoreOf } from './weights.js';

/** Memories are shortlisted too, this many for each episode. */
export const MEMORIES_PER_EPISODE = 0.5;

/** How many of the best messages are searched clause by clause when none seems relevant. */
const SECOND_LOOKS = 3;

/** In tokens: a clause that can show relevance by itself, and a passage in which one can get lost. */
const BURIED = { clause: 6, passage: 64 };

/** The signals above which a turn is relevant although its own words are not. */
const ANSWERS_THE_QUESTION = 0.3;
const NEAR_THE_DATE = 0.5;

export interface RankedEpisode {
  id: string;
  score: number;
  signals: Signals;
  /** How well its own text matches. */
  match: number;
  /** The passage that is closest by vector. */
  passage: Stretch | undefined;
  /** The id of the turn before it, if that ends in a question. */
  repliesTo: string | undefined;
}

export interface Ranking {
  survey: FullSurvey;
  /** Best first. */
  episodes: RankedEpisode[];
  /** The memories that match best by their own text. */
  memoryIds: string[];
  /** Those of them that rest on an episode which was ranked. */
  grounded: ReadonlySet<string>;
  /** Whether a longer shortlist could find more. */
  truncated: boolean;
}

interface Candidate extends RankedEpisode {
  episodes: Matches;
  index: number;
  relevance: Relevance;
  passage: ComparedPassage | undefined;
}

/** Shortlists `depth` episodes of each subject, and scores them all on one scale, by every signal. */
export async function rank(surveys: FullSurvey[], depth: number): Promise<Ranking[]> {
  const shortlists = await Promise.all(surveys.map((survey) => shortlistOf(survey, depth)));
  addTokenSignals(shortlists);
  const all = shortlists.flatMap(({ candidates }) => candidates);
  sortByScore(all);
  kinships(all).forEach((kinship, place) => {
    (all[place] as Candidate).signals.feedback = kinship;
  });
  for (const { candidates } of shortlists) sortByScore(candidates);

  const answerable =
    all.some(({ relevance, signals }) => relevance === 'clear' || signals.date === 1) ||
    shortlists.some(({ hasClearMemory }) => hasClearMemory) ||
    shortlists.some(({ survey, candidates }) => findBuriedClause(survey, candidates));
  if (!answerable) return [];
  return shortlists.map(({ survey, candidates, memoryIds, grounded, isFull }) => {
    const relevant = candidates.filter(isRelevant);
    const truncated =
      (isFull && relevant.length > depth / 2) || memoryIds.length >= depth * MEMORIES_PER_EPISODE;
    return { survey, episodes: relevant, memoryIds, grounded, truncated };
  });
}

/** The best episodes and the evidence of the best memories, with the signals that each has by itself. */
async function shortlistOf(survey: FullSurvey, depth: number) {
  const { binding, episodes, memories } = survey;
  const memoryMatches = memories.keywords.map((_, index) => ownMatch(memories, index));
  const closeMemories = best(memoryMatches, Math.ceil(depth * MEMORIES_PER_EPISODE)).filter(
    // A memory's cosine is only an estimate, so a weak one alone could be noise.
    (index) => (memories.coverage[index] as number) > 0 || relevanceOf(survey, memories, index) === 'clear',
  );
  const memoryIds = closeMemories.map((index) => entryAt(memories.view, index).id);
  const citations = (await citationsOf(binding, memoryIds)).filter(
    ({ episodeId }) => episodes.view.visible[episodes.view.segment.indexOf(episodeId)],
  );
  const grounded = new Set(citations.map(({ memoryId }) => memoryId));
  const supported = bestMemoryOfEpisodes(survey, citations);
  const shortlist = best(roughScores(survey), depth, -1).filter((index) => episodes.view.visible[index]);
  const indexes = [...new Set([...shortlist, ...supported.keys()])];
  const passages = await comparePassages(survey, indexes);

  const candidates = indexes.map((index): Candidate => {
    const { id } = entryAt(episodes.view, index);
    const passage = passages.get(id);
    const memory = supported.get(index) ?? NONE;
    const signals = indexSignals(survey, index);
    if (passage) signals.meaning = survey.meaningOf(passage.cosine);
    // A claim may put in the question's words what its message buried or only implied.
    signals.meaning = Math.max(signals.meaning ?? 0, memories.meaning[memory] ?? 0);
    signals.clause = signals.meaning;
    signals.novelty = novelty(episodes, index);
    signals.memory = ownMatch(memories, memory);
    if (memory !== NONE && memories.speakers(memory) > 0) signals.speaker ||= 1;
    const relevance = relevanceOf(survey, episodes, index, passage?.cosine);
    const [match, repliesTo] = [ownMatch(episodes, index), questionBefore(episodes.view, index)?.id];
    return { id, episodes, index, signals, passage, relevance, match, repliesTo, score: 0 };
  });
  const hasClearMemory = closeMemories.some((index) => relevanceOf(survey, memories, index) === 'clear');
  return {
    survey,
    candidates,
    passages,
    memoryIds,
    grounded,
    hasClearMemory,
    isFull: shortlist.length === depth,
  };
}

/** A closer look at the best few, before giving up. Marks the one that turns out to be relevant. */
function findBuriedClause(survey: FullSurvey, candidates: Candidate[]): boolean {
  if (!survey.question?.tokens) return false;
  const { vector } = survey.question;
  const [estimator, width] = [new CosineEstimator(vector), binaryWidth(vector.length)];
  const found = candidates.slice(0, SECOND_LOOKS).find(({ index, passage }) => {
    if (!passage || passage.tokenSigns.length < BURIED.passage * width) return false;
    const cosine = closestClause(estimator, passage.tokenSigns, width, BURIED.clause);
    return relevanceOf(survey, survey.episodes, index, cosine) === 'clear';
  });
  if (found) found.relevance = 'clear';
  return found !== undefined;
}

function sortByScore(candidates: Candidate[]): void {
  for (const candidate of candidates) candidate.score = scoreOf(candidate.signals);
  candidates.sort((a, b) => b.score - a.score || b.index - a.index);
}

/** A turn that doesn't match by itself may still be the answer to one that does, or be from the right day. */
function isRelevant({ relevance, signals }: Candidate): boolean {
  const { answers = 0, memory = 0, date = 0, speaker = 0, nearbyKeywords = 0 } = signals;
  return (
    relevance !== 'none' ||
    answers > ANSWERS_THE_QUESTION ||
    memory > 0 ||
    date > NEAR_THE_DATE ||
    speaker * nearbyKeywords > 0
  );
}

/** For each cited episode, the index of the best-matching memory that cites it. */
function bestMemoryOfEpisodes(
  { episodes, memories }: FullSurvey,
  citations: Citation[],
): Map<number, number> {
  const supported = new Map<number, number>();
  for (const { memoryId, episodeId } of citations) {
    const episode = episodes.view.segment.indexOf(episodeId);
    const memory = memories.view.segment.indexOf(memoryId);
    const better = ownMatch(memories, memory) > ownMatch(memories, supported.get(episode) ?? NONE);
    if (better) supported.set(episode, memory);
  }
  return supported;
}

/** Reads the closest passage of each candidate and of the turns around it. */
async function comparePassages(
  { binding: { storage, database, subject }, question, episodes }: FullSurvey,
  indexes: number[],
): Promise<Map<string, ComparedPassage>> {
  if (!question) return new Map();
  const { view, cosines, parts } = episodes;
  const turns = question.tokens
    ? indexes.flatMap((index) => NEARBY_TURNS.map(({ steps }) => turnFrom(view, index, steps)))
    : indexes;
  const passages = [...new Set(turns)]
    .filter((index) => index !== NONE && !Number.isNaN(cosines[index]))
    .map((index) => ({ index, part: parts[index] as number }));
  return storage.search.passages.compare({ database, subject, segment: view.segment }, question, passages);
}
