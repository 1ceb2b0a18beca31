import type { Binding } from '../ledger/binding.js';
import { preparedQuery } from '../storage/prepared-query.js';
import { agreement, asIntegers, binaryWidth, CosineEstimator } from '../storage/search/binary-vectors.js';
import { cosineOf, type StoredPassage } from '../storage/search/passage-cache.js';
import { NONE } from '../storage/search/segment.js';
import { type FirstStage, type Matches, type Relevance, relevanceOf } from './first-stage.js';
import { addTokenSignals, closestClause, NEARBY_TURNS } from './late-interaction.js';
import { indexSignals, ownMatch, questionBefore, type Signals, scoreOf, shortlistScores } from './signals.js';
import { entryAt, topIndexes, turnFrom } from './view.js';

/** Memories are shortlisted too, this many for each episode. */
export const MEMORIES_PER_EPISODE = 0.5;

/** How many of the best messages are searched clause by clause when none seems relevant. */
const MESSAGES_SEARCHED_BY_CLAUSE = 3;

/** In tokens: the length of such a clause, and the shortest passage that is searched for one. */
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
  passage: StoredPassage | undefined;
  /** That passage's exact cosine with the query. */
  cosine: number | undefined;
  /** The id of the turn before it, if that ends in a question. */
  repliesTo: string | undefined;
}

export interface Ranking {
  stage: FirstStage;
  /** Best first. */
  episodes: RankedEpisode[];
  /** The memories that match best by their own text. */
  memoryIds: string[];
  /** Those of them that cite an episode which was ranked. */
  grounded: ReadonlySet<string>;
  /** Whether a longer shortlist could find more. */
  truncated: boolean;
}

interface Shortlisted extends RankedEpisode {
  episodes: Matches;
  index: number;
  relevance: Relevance;
}

/** Shortlists `depth` episodes of each subject, and scores them all on one scale, by every signal. */
export async function rank(stages: FirstStage[], depth: number): Promise<Ranking[]> {
  const shortlists = await Promise.all(stages.map((stage) => shortlistOf(stage, depth)));
  addTokenSignals(shortlists);
  const all = shortlists.flatMap(({ candidates }) => candidates);
  sortByScore(all);
  relevanceFeedback(all).forEach((feedback, place) => {
    (all[place] as Shortlisted).signals.feedback = feedback;
  });
  for (const { candidates } of shortlists) sortByScore(candidates);

  const answerable =
    all.some(({ relevance, signals }) => relevance === 'clear' || signals.date === 1) ||
    shortlists.some(({ hasClearMemory }) => hasClearMemory) ||
    shortlists.some(({ stage, candidates }) => findBuriedClause(stage, candidates));
  if (!answerable) return [];
  return shortlists.map(({ stage, candidates, memoryIds, grounded, isFull }) => {
    const relevant = candidates.filter(isRelevant);
    const truncated =
      (isFull && relevant.length > depth / 2) || memoryIds.length >= depth * MEMORIES_PER_EPISODE;
    return { stage, episodes: relevant, memoryIds, grounded, truncated };
  });
}

/** The best episodes and the evidence of the best memories, with the signals that each has by itself. */
async function shortlistOf(stage: FirstStage, depth: number) {
  const { binding, question, episodes, memories } = stage;
  const memoryMatches = memories.keywords.map((_, index) => ownMatch(memories, index));
  const closeMemories = topIndexes(memoryMatches, Math.ceil(depth * MEMORIES_PER_EPISODE)).filter(
    // A memory's cosine is only an estimate, so a weak one alone could be noise.
    (index) => (memories.coverage[index] as number) > 0 || relevanceOf(stage, memories, index) === 'clear',
  );
  const memoryIds = closeMemories.map((index) => entryAt(memories.view, index).id);
  const citations = (await citationsOf(binding, memoryIds)).filter(
    ({ episodeId }) => episodes.view.visible[episodes.view.segment.indexOf(episodeId)],
  );
  const grounded = new Set(citations.map(({ memoryId }) => memoryId));
  const supported = bestMemoryOfEpisodes(stage, citations);
  const shortlist = topIndexes(shortlistScores(stage), depth, -1).filter(
    (index) => episodes.view.visible[index],
  );
  const indexes = [...new Set([...shortlist, ...supported.keys()])];
  const passages = await readPassages(stage, indexes);

  const candidates = indexes.map((index): Shortlisted => {
    const { id } = entryAt(episodes.view, index);
    const passage = passages.get(index);
    const cosine = passage && question && cosineOf(passage, question.vector);
    const memory = supported.get(index) ?? NONE;
    const signals = indexSignals(stage, index);
    if (cosine !== undefined) signals.meaning = stage.meaningOf(cosine);
    // A memory's claim is often worded more like the question than its message is.
    signals.meaning = Math.max(signals.meaning ?? 0, memories.meaning[memory] ?? 0);
    signals.clause = signals.meaning;
    signals.novelty = novelty(episodes, index);
    signals.memory = ownMatch(memories, memory);
    if (memory !== NONE && memories.speakers(memory) > 0) signals.speaker ||= 1;
    const relevance = relevanceOf(stage, episodes, index, cosine);
    const [match, repliesTo] = [ownMatch(episodes, index), questionBefore(episodes.view, index)?.id];
    return { id, episodes, index, signals, passage, cosine, relevance, match, repliesTo, score: 0 };
  });
  const hasClearMemory = closeMemories.some((index) => relevanceOf(stage, memories, index) === 'clear');
  return {
    stage,
    candidates,
    passages,
    memoryIds,
    grounded,
    hasClearMemory,
    isFull: shortlist.length === depth,
  };
}

/** Before a search gives no hits, looks for a relevant clause in the best few messages, and marks the one that has it. */
function findBuriedClause(stage: FirstStage, candidates: Shortlisted[]): boolean {
  if (!stage.question?.tokens) return false;
  const { vector } = stage.question;
  const [estimator, width] = [new CosineEstimator(vector), binaryWidth(vector.length)];
  const found = candidates.slice(0, MESSAGES_SEARCHED_BY_CLAUSE).find(({ index, passage }) => {
    if (!passage || passage.tokenSigns.length < BURIED.passage * width) return false;
    const cosine = closestClause(estimator, passage.tokenSigns, width, BURIED.clause);
    return relevanceOf(stage, stage.episodes, index, cosine) === 'clear';
  });
  if (found) found.relevance = 'clear';
  return found !== undefined;
}

function sortByScore(candidates: Shortlisted[]): void {
  for (const candidate of candidates) candidate.score = scoreOf(candidate.signals);
  candidates.sort((a, b) => b.score - a.score || b.index - a.index);
}

/** A turn that doesn't match by itself may still be the answer to one that does, or be from the right day. */
function isRelevant({ relevance, signals }: Shortlisted): boolean {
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
  { episodes, memories }: FirstStage,
  citations: CitedSpan[],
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
async function readPassages(
  { binding: { storage, database, subject }, question, episodes }: FirstStage,
  indexes: number[],
): Promise<Map<number, StoredPassage>> {
  if (!question) return new Map();
  const { view, cosines, parts } = episodes;
  const turns = new Set<number>();
  for (const index of indexes) {
    for (const { steps } of question.tokens ? NEARBY_TURNS : [{ steps: 0 }]) {
      const turn = turnFrom(view, index, steps);
      if (turn !== NONE && !Number.isNaN(cosines[turn])) turns.add(turn);
    }
  }
  return storage.search.passages.read(
    { database, subject, segment: view.segment },
    question.model,
    turns,
    parts,
  );
}

/** The words of an episode that are evidence for a memory. */
export interface CitedSpan {
  memoryId: string;
  episodeId: string;
  spanStart: number;
  spanEnd: number;
}

/** The citations of some memories. Words that only give context don't count. */
async function citationsOf(
  { database, storage, subject }: Binding,
  memoryIds: string[],
): Promise<CitedSpan[]> {
  return memoryIds.length === 0
    ? []
    : citationRows(database, storage.search.planning, { subject, memoryIds });
}

const citationRows = preparedQuery((database, given: { subject: string; memoryIds: string[] }, dialect) =>
  database
    .selectFrom('evidence')
    .select(['memoryId', 'episodeId', 'spanStart', 'spanEnd'])
    .where('subject', '=', given.subject)
    .where(({ ref }) => dialect.isAmong(ref('memoryId'), dialect.listed(given.memoryIds)))
    .where('role', '!=', 'context'),
);

/** Relevance feedback takes this many of the best messages as examples. */
const EXAMPLES = 5;

/** The weight of the shortlist's mean vector, which is subtracted. It is over 1, so that generic texts score lower. */
const COMMON_WEIGHT = 1.3;

/** The feedback score of a text that has no vector. */
const NEUTRAL_FEEDBACK = 0.5;

/** With fewer texts there is no feedback, because the examples would dominate the mean. */
const FEWEST_TEXTS = 3 * EXAMPLES;

/** What a turn's novelty is taken to be when it has no vector: that of an ordinary reply. */
const USUAL_NOVELTY = 0.7;

/**
 * Rocchio relevance feedback: for each of some episodes, best first, how like the first few it is, from 0 to 1.
 * For "Which instruments?", a match on "violin" brings up "cello".
 */
function relevanceFeedback(ranked: { episodes: Matches; index: number }[]): number[] {
  const rows = ranked.map(({ episodes, index }) => binaryVectorOf(episodes, index));
  const known = rows.filter((bits) => bits !== undefined);
  if (known.length < FEWEST_TEXTS) return rows.map(() => NEUTRAL_FEEDBACK);

  const direction = new Float32Array((known[0] as Uint8Array).length * 8);
  known.forEach((bits, place) => {
    const weight = (place < EXAMPLES ? 1 / EXAMPLES : 0) - COMMON_WEIGHT / known.length;
    for (let bit = 0; bit < direction.length; bit++) {
      direction[bit] = (direction[bit] as number) + weight * (((bits[bit >> 3] as number) >> (bit & 7)) & 1);
    }
  });
  const length = Math.hypot(...direction) || 1;
  const estimator = new CosineEstimator(direction.map((value) => value / length));
  const similarities = rows.map((bits) => (bits ? estimator.estimate(asIntegers(bits), 0) : Number.NaN));
  const present = similarities.filter((similarity) => !Number.isNaN(similarity));
  const least = present.reduce((lowest, similarity) => Math.min(lowest, similarity));
  const spread = present.reduce((most, similarity) => Math.max(most, similarity)) - least;
  return similarities.map((similarity) =>
    Number.isNaN(similarity) || spread === 0 ? NEUTRAL_FEEDBACK : (similarity - least) / spread,
  );
}

/** How far an episode departs from the two turns before it, from 0 to 1. */
function novelty(episodes: Matches, index: number): number {
  const own = binaryVectorOf(episodes, index);
  if (!own) return USUAL_NOVELTY;
  const echoes = [-1, -2].map((steps) => {
    const earlier = binaryVectorOf(episodes, turnFrom(episodes.view, index, steps));
    return earlier ? agreement(own, earlier) : 0;
  });
  return 1 - Math.max(0, ...echoes);
}

function binaryVectorOf({ view, cosines, parts }: Matches, index: number): Uint8Array | undefined {
  if (index === NONE || Number.isNaN(cosines[index])) return undefined;
  return view.segment.binaryVectorAt(index, parts[index] as number);
}
