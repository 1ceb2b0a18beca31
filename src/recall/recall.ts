import { setImmediate } from 'node:timers/promises';
import { questionIn } from '../english/questions/question.js';
import { nowMs } from '../ledger/binding.js';
import type { View } from '../ledger/records/read-memories.js';
import { SedimentError } from '../memory/errors.js';
import { filtersMemories, filtersOf } from '../memory/records/filters.js';
import { toIso, toMs } from '../memory/time.js';
import type { Workspace } from '../workspace.js';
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
const SHORTLIST = 60;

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
  return { hits: findings.map(({ hit }) => hit), notices };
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

/** Recall, with each hit's source and opponents. */
export async function search(
  workspace: Workspace,
  query: string,
  options: SearchOptions,
): Promise<{ findings: Finding[]; notices: string[] }> {
  const { limit = DEFAULT_LIMIT, explain = false } = options;
  const only = typeWanted(options);
  const question = questionIn(query);
  const { survey, notices } = await surveyFor(workspace, question, options);
  if (!survey) return { findings: [], notices };

  for (let reach = limit + SPARE_HITS; ; reach *= WIDENING) {
    const depth = Math.max(SHORTLIST, Math.ceil(reach * SHORTLIST_MARGIN));
    const ranked = await rank(workspace, survey, depth);
    const { notice } = await rerank(workspace, { question, rarities: survey.rarities }, ranked.episodes);
    // Loading is the dear part, so only what can still make the page is loaded.
    const ranking = {
      ...ranked,
      episodes: ranked.episodes.slice(0, reach),
      memoryIds: ranked.memoryIds.slice(0, Math.ceil(reach * MEMORIES_PER_EPISODE)),
    };
    const findings = await gatherHits(workspace, {
      survey,
      ranking,
      times: timesOf(options),
      limit,
      only,
      filter: options,
      explain,
    });
    const more =
      ranked.truncated ||
      ranked.episodes.length > reach ||
      ranked.memoryIds.length > reach * MEMORIES_PER_EPISODE;
    if (findings.length >= limit || !more || depth >= LONGEST_SHORTLIST) {
      return { findings, notices: notice ? [...notices, notice] : notices };
    }
  }
}

async function surveyFor(
  workspace: Workspace,
  question: string,
  options: SearchOptions,
): Promise<{ survey?: FullSurvey; notices: string[] }> {
  if (question === '') return { notices: [] };
  const views = await openViews(workspace, {
    ...timesOf(options),
    ...filtersOf(options),
    outside: options.outside,
  });
  if (views.episodes.count + views.memories.count === 0) return { notices: [] };

  const { engine, encoders } = workspace;
  const today = (options.now ?? toIso(nowMs(workspace))).slice(0, 10);
  const parsed = await (options.expand ? engine : engine.local).parseQuery({ today, question });
  const { speakers } = views.episodes.shelf;
  const inquiry = inquiryOf(question, parsed, speakers);
  // The model runs in another thread, so keywords are scored once it has been started.
  const [{ embedded, notice }, byKeyword] = await Promise.all([
    embedQuestion(encoders, inquiry.firstPerson),
    setImmediate()
      .then(() => withAliases(workspace, inquiry, { question, names: parsed.entities, speakers }))
      .then((widened) => surveyKeywords(views, widened)),
  ]);
  const survey = surveyVectors(byKeyword, embedded);

  const notices = notice ? [notice] : [];
  if (embedded && survey.unembedded > 0) {
    const total = views.episodes.count + views.memories.count;
    notices.push(
      `${survey.unembedded} of ${total} texts have no vectors from this embedder yet, and were searched by keyword only. Consolidating builds them.`,
    );
  }
  return { survey, notices };
}
