import { setImmediate } from 'node:timers/promises';
import { questionIn } from '../english/question.js';
import { nowMs } from '../ledger/binding.js';
import type { View } from '../ledger/memories.js';
import { SedimentError } from '../memory/errors.js';
import { filtersMemories, filtersOf } from '../memory/records/filters.js';
import { toIso, toMs } from '../memory/time.js';
import { ScoreArrays } from '../storage/search/score-arrays.js';
import { subjectsRead, type Workspace } from '../workspace.js';
import { withinSize } from './hits/excerpt.js';
import { type Finding, gatherHits } from './hits/gather-hits.js';
import { embedQuestion } from './ranking/embed-question.js';
import { inquiryOf } from './ranking/inquiry.js';
import { openViews, type ViewFilters } from './ranking/open-views.js';
import { MEMORIES_PER_EPISODE, rank } from './ranking/rank.js';
import { rerank } from './ranking/rerank.js';
import { type FullSurvey, surveyKeywords, surveyVectors } from './ranking/survey.js';
import { withAliases } from './ranking/with-aliases.js';
import type { ParsedRecallOptions, RecallResult } from './recall-schemas.js';

const DEFAULT_LIMIT = 10;

/** How many episodes are scored by every signal. More than this found almost nothing further. */
const SHORTLIST = 48;

/** For a longer page, the shortlist is this much longer than what is loaded, so that scoring has a choice. */
const SHORTLIST_MARGIN = 1.5;

/** Loaded beyond the page, because a memory and its evidence merge into one hit. */
const SPARE_HITS = 2;

/** When hits fall away, because they are history or not of the wanted type, the search looks this much deeper. */
const WIDENING = 4;
const LONGEST_SHORTLIST = 20_000;

export async function recall(
  workspace: Workspace,
  query: string,
  options: ParsedRecallOptions = {},
): Promise<RecallResult> {
  const { findings, notices } = await search(workspace, query, options);
  return withinSize({ hits: findings.map(({ hit }) => hit), notices });
}

export function timesOf({ now, asOf, knownAt }: ParsedRecallOptions): View {
  return { now: toMs(now), asOf: toMs(asOf), knownAt: toMs(knownAt) };
}

/** No message passes a filter of memories. */
export function typeWanted(options: ParsedRecallOptions): ParsedRecallOptions['only'] {
  if (!filtersMemories(options)) return options.only;
  if (options.only !== 'episodes') return 'memories';
  throw new SedimentError(
    'invalid_input',
    'options.only: kinds, tags, entity, vitality and disputed filter memories, and no episode passes them.',
  );
}

type SearchOptions = ParsedRecallOptions & Pick<ViewFilters, 'outside'>;

/** Recall, with each hit's source and opponents. The subjects that the workspace also reads are ranked with its own. */
export async function search(
  workspace: Workspace,
  query: string,
  options: SearchOptions,
): Promise<{ findings: Finding[]; notices: string[] }> {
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
): Promise<{ findings: Finding[]; notices: string[] }> {
  const { limit = DEFAULT_LIMIT, explain = false } = options;
  const only = typeWanted(options);
  const question = questionIn(query);
  const { surveys, notices } = await surveysFor(workspace, question, options, arrays);
  const request = { times: timesOf(options), limit, only, filter: options, explain };

  for (let reach = limit + SPARE_HITS; ; reach *= WIDENING) {
    const depth = Math.max(SHORTLIST, Math.ceil(reach * SHORTLIST_MARGIN));
    const rankings = await rank(surveys, depth);
    const { notice } = await rerank(workspace.encoders, question, rankings);
    // Loading is the dear part, so only what can still make the page is loaded.
    const gathered = await Promise.all(
      rankings.map(({ survey, episodes, memoryIds, ...rest }) => {
        const ranking = {
          ...rest,
          episodes: episodes.slice(0, reach),
          memoryIds: memoryIds.slice(0, Math.ceil(reach * MEMORIES_PER_EPISODE)),
        };
        const subject = workspace.alsoRead?.length ? survey.binding.subject : undefined;
        return gatherHits(survey.binding, { ...request, subject, survey, ranking });
      }),
    );
    const isShort = rankings.some(
      ({ truncated, episodes, memoryIds }, subject) =>
        (gathered[subject]?.length ?? 0) < limit &&
        (truncated || episodes.length > reach || memoryIds.length > reach * MEMORIES_PER_EPISODE),
    );
    if (!isShort || depth >= LONGEST_SHORTLIST) {
      const findings = gathered.flat().sort((a, b) => b.hit.score - a.hit.score);
      return { findings: findings.slice(0, limit), notices: notice ? [...notices, notice] : notices };
    }
  }
}

async function surveysFor(
  workspace: Workspace,
  question: string,
  options: SearchOptions,
  arrays: ScoreArrays,
): Promise<{ surveys: FullSurvey[]; notices: string[] }> {
  if (question === '') return { surveys: [], notices: [] };
  const filters = { ...timesOf(options), ...filtersOf(options), outside: options.outside };
  const subjects = await Promise.all(
    subjectsRead(workspace).map((binding) => openViews(binding, filters, arrays)),
  );
  const total = subjects.reduce((sum, { episodes, memories }) => sum + episodes.count + memories.count, 0);
  if (total === 0) return { surveys: [], notices: [] };

  const { engine, encoders } = workspace;
  const today = (options.now ?? toIso(nowMs(workspace))).slice(0, 10);
  const parsed = await (options.expand ? engine : engine.local).parseQuery({ today, question });
  const speakers = new Map(subjects.flatMap(({ episodes }) => [...episodes.segment.speakers]));
  const inquiry = inquiryOf(question, parsed, speakers);
  // The model runs in another thread, so keywords are scored once it has been started.
  const [{ embedded, notice }, byKeyword] = await Promise.all([
    embedQuestion(encoders, inquiry.firstPerson),
    setImmediate().then(async () => {
      let widened = inquiry;
      for (const { binding } of subjects)
        widened = await withAliases(binding, widened, { question, names: parsed.entities, speakers });
      return surveyKeywords(subjects, widened);
    }),
  ]);
  const { surveys, withVectors } = await surveyVectors(byKeyword, embedded);

  const notices = notice ? [notice] : [];
  if (embedded && withVectors < total) {
    notices.push(
      `${total - withVectors} of ${total} texts have no vectors from this embedder yet, and were searched by keyword only. Consolidating builds them.`,
    );
  }
  return { surveys, notices };
}
