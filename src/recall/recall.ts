import { setImmediate } from 'node:timers/promises';
import { questionIn } from '../english/question.js';
import { nowMs } from '../ledger/binding.js';
import { loadEpisodes } from '../ledger/episodes/read-episodes.js';
import type { View } from '../ledger/memories.js';
import { isModelFailure, SedimentError } from '../memory/errors.js';
import { filtersMemories, filtersOf } from '../memory/records/filters.js';
import { toIso, toMs } from '../memory/time.js';
import type { Encoders } from '../models/encoder-interfaces.js';
import { ScoreArrays } from '../storage/search/score-arrays.js';
import { subjectsRead, type Workspace } from '../workspace.js';
import { type FirstStage, scoreKeywords, scoreVectors } from './first-stage.js';
import { gatherHits, type SearchResult } from './hits.js';
import { excerptOf, withinSize } from './passages.js';
import { analyseQuery, embedQuestion, withAliases } from './query.js';
import { MEMORIES_PER_EPISODE, type RankedEpisode, type Ranking, rank } from './rank.js';
import type { ParsedRecallOptions, RecallResult } from './recall-schemas.js';
import { scoreOf } from './signals.js';
import { openViews, type ViewFilters } from './view.js';

const DEFAULT_LIMIT = 10;

/** How many episodes are scored by every signal. A longer shortlist hardly improves recall. */
const SHORTLIST = 48;

/** For a longer page, the shortlist is this much longer than what is loaded, so that scoring has a choice. */
const SHORTLIST_MARGIN = 1.5;

/** This many more episodes are loaded than the page holds, because a memory and its evidence merge into one hit. */
const SPARE_HITS = 2;

/** When too few hits are left, because some were outdated or of another type, the search looks this much deeper. */
const WIDENING = 4;
const LONGEST_SHORTLIST = 20_000;

export async function recall(
  workspace: Workspace,
  query: string,
  options: ParsedRecallOptions = {},
): Promise<RecallResult> {
  const { results, notices } = await search(workspace, query, options);
  return withinSize({ hits: results.map(({ hit }) => hit), notices });
}

export function timesOf({ now, asOf, knownAt }: ParsedRecallOptions): View {
  return { now: toMs(now), asOf: toMs(asOf), knownAt: toMs(knownAt) };
}

/** The type of hit that is wanted. A filter on memories' fields implies `only: 'memories'`. */
export function typeWanted(options: ParsedRecallOptions): ParsedRecallOptions['only'] {
  if (!filtersMemories(options)) return options.only;
  if (options.only !== 'episodes') return 'memories';
  throw new SedimentError(
    'invalid_input',
    'options.only: kinds, tags, entity, vitality and disputed filter memories, and no episode passes them.',
  );
}

type SearchOptions = ParsedRecallOptions & Pick<ViewFilters, 'exceptConversation'>;

/** Recall, with each hit's source and opponents. The subjects that the workspace also reads are ranked with its own. */
export async function search(
  workspace: Workspace,
  query: string,
  options: SearchOptions,
): Promise<{ results: SearchResult[]; notices: string[] }> {
  const arrays = new ScoreArrays();
  const found = await searchWith(arrays, workspace, query, options);
  // Not after a failure, when a scan may still be writing to them.
  arrays.release();
  return found;
}

async function searchWith(
  arrays: ScoreArrays,
  workspace: Workspace,
  query: string,
  options: SearchOptions,
): Promise<{ results: SearchResult[]; notices: string[] }> {
  const { limit = DEFAULT_LIMIT, explain = false } = options;
  const only = typeWanted(options);
  const question = questionIn(query);
  const { stages, notices } = await firstStages(workspace, question, options, arrays);
  const request = { times: timesOf(options), limit, only, filter: options, explain };

  for (let loaded = limit + SPARE_HITS; ; loaded *= WIDENING) {
    const depth = Math.max(SHORTLIST, Math.ceil(loaded * SHORTLIST_MARGIN));
    const rankings = await rank(stages, depth);
    const { notice } = await rerank(workspace.encoders, question, rankings);
    // Loading costs most, so only what can still make the page is loaded.
    const gathered = await Promise.all(
      rankings.map(({ stage, episodes, memoryIds, ...rest }) => {
        const ranking = {
          ...rest,
          episodes: episodes.slice(0, loaded),
          memoryIds: memoryIds.slice(0, Math.ceil(loaded * MEMORIES_PER_EPISODE)),
        };
        const subject = workspace.alsoRead?.length ? stage.binding.subject : undefined;
        return gatherHits(stage.binding, { ...request, subject, stage, ranking });
      }),
    );
    const isShort = rankings.some(
      ({ truncated, episodes, memoryIds }, subject) =>
        (gathered[subject]?.length ?? 0) < limit &&
        (truncated || episodes.length > loaded || memoryIds.length > loaded * MEMORIES_PER_EPISODE),
    );
    if (!isShort || depth >= LONGEST_SHORTLIST) {
      const results = gathered.flat().sort((a, b) => b.hit.score - a.hit.score);
      return { results: results.slice(0, limit), notices: notice ? [...notices, notice] : notices };
    }
  }
}

async function firstStages(
  workspace: Workspace,
  question: string,
  options: SearchOptions,
  arrays: ScoreArrays,
): Promise<{ stages: FirstStage[]; notices: string[] }> {
  if (question === '') return { stages: [], notices: [] };
  const filters = {
    ...timesOf(options),
    ...filtersOf(options),
    exceptConversation: options.exceptConversation,
  };
  const subjects = await Promise.all(
    subjectsRead(workspace).map((binding) => openViews(binding, filters, arrays)),
  );
  const total = subjects.reduce((sum, { episodes, memories }) => sum + episodes.count + memories.count, 0);
  if (total === 0) return { stages: [], notices: [] };

  const { engine, encoders } = workspace;
  const today = (options.now ?? toIso(nowMs(workspace))).slice(0, 10);
  const parsed = await (options.expand ? engine : engine.local).parseQuery({ today, question });
  const speakers = new Map(subjects.flatMap(({ episodes }) => [...episodes.segment.speakers]));
  const query = analyseQuery(question, parsed, speakers);
  // The model runs in another thread, so keywords are scored once it has been started.
  const [{ embedded, notice }, byKeyword] = await Promise.all([
    embedQuestion(encoders, query.firstPerson),
    setImmediate().then(async () => {
      let widened = query;
      for (const { binding } of subjects)
        widened = await withAliases(binding, widened, { question, names: parsed.entities, speakers });
      return scoreKeywords(subjects, widened);
    }),
  ]);
  const { stages, withVectors } = await scoreVectors(byKeyword, embedded);

  const notices = notice ? [notice] : [];
  if (embedded && withVectors < total) {
    notices.push(
      `${total - withVectors} of ${total} texts have no vectors from this embedder yet, and were searched by keyword only. Consolidating builds them.`,
    );
  }
  return { stages, notices };
}

/** How many episodes are reranked. Each costs a run of the model, and few relevant ones rank lower. */
const RERANKED = 30;

/** Adds the reranker's score, if there is one, to the best episodes' scores, and sorts them again. */
async function rerank(
  encoders: Encoders,
  question: string,
  rankings: Ranking[],
): Promise<{ notice?: string }> {
  const all = rankings.flatMap(({ episodes }) => episodes);
  if (all.length === 0) return {};
  const { model, notice } = await encoders.reranker();
  if (!model) return { notice };

  const top = new Set(all.sort((a, b) => b.score - a.score).slice(0, RERANKED));
  const read = [];
  for (const { stage, episodes } of rankings) {
    const own = new Map(episodes.filter((ranked) => top.has(ranked)).map((ranked) => [ranked.id, ranked]));
    for (const { id, speaker, text } of await loadEpisodes(stage.binding, [...own.keys()])) {
      const ranked = own.get(id) as RankedEpisode;
      const excerpt = excerptOf(text, stage.idfByTerm, ranked.passage);
      read.push({ ranked, passage: speaker ? `${speaker}: ${excerpt}` : excerpt });
    }
  }
  const passages = read.map(({ passage }) => passage);
  let scores: number[];
  try {
    scores = await model.score(question, passages);
  } catch (error) {
    if (!isModelFailure(error)) throw error;
    return { notice: `Results are not reranked. ${error.message}` };
  }
  const [lowest, highest] = [Math.min(...scores), Math.max(...scores)];
  read.forEach(({ ranked }, index) => {
    ranked.signals.reranker = ((scores[index] as number) - lowest) / (highest - lowest || 1);
    ranked.score = scoreOf(ranked.signals);
  });
  for (const { episodes } of rankings) episodes.sort((a, b) => b.score - a.score);
  return {};
}
