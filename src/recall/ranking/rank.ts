import type { Binding } from '../../ledger/binding.js';
import { NONE } from '../../storage/search/shelf.js';
import type { ComparedPassage } from '../../storage/search/vector-index.js';
import type { Stretch } from '../passages.js';
import { best } from './best.js';
import { type Citation, citationsBy } from './citations.js';
import { kinships, novelty } from './kinship.js';
import { matchWords, NEARBY_TURNS } from './match-words.js';
import { closestCosine, type Relevance, relevanceOf } from './relevance.js';
import { ownMatch, residentSignals, roughScores } from './signals.js';
import type { FullSurvey } from './survey.js';
import { entryAt, turnFrom } from './view.js';
import { type Signals, scoreOf } from './weights.js';

/** Memories are shortlisted too, this many for each episode. */
export const MEMORIES_PER_EPISODE = 0.5;

/** How many of the best messages are searched clause by clause when none seems relevant. */
const SECOND_LOOKS = 3;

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
}

export interface Ranking {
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
  index: number;
  relevance: Relevance;
  passage: ComparedPassage | undefined;
}

/** Shortlists `depth` episodes, and the evidence of the best memories, and scores them by every signal. */
export async function rank(binding: Binding, survey: FullSurvey, depth: number): Promise<Ranking> {
  const { episodes, memories } = survey;
  const memoryMatches = memories.keywords.map((_, index) => ownMatch(memories, index));
  const closeMemories = best(memoryMatches, Math.ceil(depth * MEMORIES_PER_EPISODE)).filter(
    // A memory's cosine is only an estimate, so a weak one alone could be noise.
    (index) => (memories.coverage[index] as number) > 0 || relevanceOf(survey, memories, index) === 'clear',
  );
  const memoryIds = closeMemories.map((index) => entryAt(memories.view, index).id);
  const citations = (await citationsBy(binding, 'memoryId', memoryIds)).filter(
    ({ episodeId }) => episodes.view.visible[episodes.view.shelf.indexOf(episodeId)],
  );
  const grounded = new Set(citations.map(({ memoryId }) => memoryId));
  const supported = bestMemoryOfEpisodes(survey, citations);
  const shortlist = best(roughScores(survey), depth, -1).filter((index) => episodes.view.visible[index]);
  const indexes = [...new Set([...shortlist, ...supported.keys()])];
  const passages = await comparePassages(binding, survey, indexes);

  const candidates = indexes.map((index): Candidate => {
    const { id } = entryAt(episodes.view, index);
    const passage = passages.get(id);
    const memory = supported.get(index) ?? NONE;
    const signals = residentSignals(survey, index);
    if (passage) signals.meaning = survey.meaningOf(passage.cosine);
    // A claim may put in the question's words what its message buried or only implied.
    signals.meaning = Math.max(signals.meaning ?? 0, memories.meaning[memory] ?? 0);
    signals.novelty = novelty(episodes, index);
    signals.memory = ownMatch(memories, memory);
    if (memory !== NONE && memories.speakers(memory) > 0) signals.speaker ||= 1;
    const relevance = relevanceOf(survey, episodes, index, passage?.cosine);
    return { id, index, signals, passage, relevance, match: ownMatch(episodes, index), score: 0 };
  });
  matchWords(survey, candidates, passages);
  sortByScore(candidates);
  kinships(
    episodes,
    candidates.map(({ index }) => index),
  ).forEach((kinship, place) => {
    (candidates[place] as Candidate).signals.kinship = kinship;
  });
  sortByScore(candidates);

  const answerable =
    candidates.some(({ relevance, signals }) => relevance === 'clear' || signals.date === 1) ||
    closeMemories.some((index) => relevanceOf(survey, memories, index) === 'clear') ||
    findBuriedClause(survey, candidates);
  if (!answerable) return { episodes: [], memoryIds: [], grounded, truncated: false };
  const relevant = candidates.filter(isRelevant);
  const truncated =
    (shortlist.length === depth && relevant.length > depth / 2) ||
    memoryIds.length >= depth * MEMORIES_PER_EPISODE;
  return { episodes: relevant, memoryIds, grounded, truncated };
}

/** A closer look at the best few, before giving up. Marks the one that turns out to be relevant. */
function findBuriedClause(survey: FullSurvey, candidates: Candidate[]): boolean {
  const { question, episodes } = survey;
  const found = candidates
    .slice(0, SECOND_LOOKS)
    .find(
      ({ index, passage }) =>
        question &&
        passage &&
        relevanceOf(survey, episodes, index, closestCosine(question.vector, passage)) === 'clear',
    );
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
    const episode = episodes.view.shelf.indexOf(episodeId);
    const memory = memories.view.shelf.indexOf(memoryId);
    const better = ownMatch(memories, memory) > ownMatch(memories, supported.get(episode) ?? NONE);
    if (better) supported.set(episode, memory);
  }
  return supported;
}

/** Reads the closest passage of each candidate and of the turns around it. */
async function comparePassages(
  { storage, database, subject }: Binding,
  { question, episodes }: FullSurvey,
  indexes: number[],
): Promise<Map<string, ComparedPassage>> {
  if (!question) return new Map();
  const { view, cosines, parts } = episodes;
  const turns = question.tokens
    ? indexes.flatMap((index) => NEARBY_TURNS.map(({ steps }) => turnFrom(view, index, steps)))
    : indexes;
  const passages = [...new Set(turns)]
    .filter((index) => index !== NONE && !Number.isNaN(cosines[index]))
    .map((index) => ({ id: entryAt(view, index).id, part: parts[index] as number }));
  return storage.search.vectors.compare({ database, subject, shelf: view.shelf }, question, passages);
}
