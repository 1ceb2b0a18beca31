import type { ZodType } from 'zod';
import { type DateMention, findDates, withoutDates } from '../../english/dates.js';
import { questionIn } from '../../english/question.js';
import { attributeAsked, needsHistory } from '../../english/question-form.js';
import { nowMs } from '../../ledger/binding.js';
import { attributeKeyOf } from '../../ledger/keys.js';
import { listMemories } from '../../ledger/listings.js';
import { loadMemories } from '../../ledger/memories.js';
import { type MemoryRecord, readRecords, readSeries } from '../../ledger/records.js';
import { interleave } from '../../memory/collections.js';
import { SedimentError, throwIfAborted } from '../../memory/errors.js';
import { filtersOf, isFiltered } from '../../memory/records/filters.js';
import type { Memory } from '../../memory/records/memory.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { toIso, toMs } from '../../memory/time.js';
import { abstention, type ResearchReply } from '../../roles.js';
import { topicTerms } from '../../storage/search/words.js';
import type { Workspace } from '../../workspace.js';
import type { SearchResult } from '../hits.js';
import { search, timesOf, typeWanted } from '../recall.js';
import type { ParsedRecallOptions } from '../recall-schemas.js';
import { type AskResult, type ParsedAskOptions, validatorOf } from './ask-schemas.js';
import { type Citable, citationsOf, gatherCitables } from './citations.js';

/** More than recall's default, because a list is spread over many hits. */
const DEFAULT_LIMIT = 20;

/** Enough for a question of three steps, or a list under a few wordings. Each round costs a call. */
const DEFAULT_SEARCHES = 6;
const SEARCHES_PER_ROUND = 3;
const MOST_ROUNDS = 4;

/** Recalls, lets the engine answer from that alone or ask for more, and checks what it cites. */
export async function ask(
  workspace: Workspace,
  asked: string,
  {
    signal,
    onProgress,
    searches = DEFAULT_SEARCHES,
    schema: wanted,
    ...given
  }: ParsedAskOptions & LongRunning = {},
): Promise<AskResult> {
  const { engine, speaker } = workspace;
  const schema = wanted && validatorOf(wanted);
  if (schema && !engine.research)
    throw new SedimentError('invalid_input', 'options.schema: needs a general language model. Set model.');
  const question = questionIn(asked);
  throwIfAborted(signal);
  const { values, asOf } = await lookUpAttribute(workspace, question, given);
  const options = { ...given, asOf, only: typeWanted(given), limit: given.limit ?? DEFAULT_LIMIT };
  const found = await search(workspace, asked, options);
  const rankings = [
    options.only === 'episodes' ? found.results : withValues(workspace, found.results, values),
  ];
  const notices = [...found.notices];
  const searched: string[] = [];
  const today = given.asOf ?? given.now ?? toIso(nowMs(workspace));

  for (let round = 1; ; round++) {
    const results = merge(rankings);
    const citables = await gatherCitables(workspace, results, {
      view: timesOf(options),
      withMessages: options.only !== 'memories',
      // With `asOf`, a question's past tense means that time, and what held then counts as current.
      withHistory: options.asOf === undefined && needsHistory(question),
    });
    const input = { question, memories: citables.map(({ item }) => item), asker: speaker, today };
    const mostSearches = round === MOST_ROUNDS ? 0 : Math.min(SEARCHES_PER_ROUND, searches - searched.length);
    const reply: ResearchReply =
      engine.research && citables.length > 0
        ? await engine.research({ ...input, searched, mostSearches, schema }, { signal })
        : { ...(await engine.answer(input, { signal, onProgress })), searches: [] };

    const queries = [...new Set(reply.searches)]
      .filter((query) => query !== asked && !searched.includes(query))
      .slice(0, mostSearches);
    if (queries.length === 0) {
      const checked = check(reply, citables, [question, ...searched].join('\n'), schema);
      return {
        ...checked,
        notices: [...new Set([...notices, ...checked.notices])],
        ...(options.explain && { hits: results.map(({ hit }) => hit) }),
      };
    }
    for (const query of queries) {
      throwIfAborted(signal);
      const more = await search(workspace, query, { ...options, expand: false });
      rankings.push(more.results);
      notices.push(...more.notices);
      searched.push(query);
    }
  }
}

/** Each search's best come first, so that a small window holds something of each. */
function merge(rankings: SearchResult[][]): SearchResult[] {
  const seen = new Set<string>();
  return interleave(rankings).filter(({ hit }) => {
    const { id } = hit.type === 'memory' ? hit.memory : hit.episode;
    return !seen.has(id) && seen.add(id);
  });
}

/** Accepts an answer only if it cites something that the engine was shown, and finds the quotations for it. */
function check(reply: ResearchReply, citables: Citable[], sought: string, schema?: ZodType): AskResult {
  const cited = reply.abstain
    ? []
    : [...new Set(reply.citations)].flatMap((id) => citables.find(({ item }) => item.id === id) ?? []);
  const citations = citationsOf(cited, sought, reply.answer);
  const notices = [...(reply.notices ?? []), ...cited.flatMap(({ caveats }) => caveats)];
  const decline = (rationale: string): AskResult => ({ ...abstention(rationale), citations: [], notices });

  if (reply.abstain) return decline(reply.rationale);
  if (citations.length === 0 || reply.answer.trim() === '')
    return decline('The answer cited nothing that was recalled.');
  if (schema && !schema.safeParse(reply.value).success)
    return decline('The model gave no value for the schema.');
  const { answer, value, confidence, rationale } = reply;
  return { answer, ...(schema && { value }), abstain: false, citations, confidence, rationale, notices };
}

const MOST_VALUES = 4;

const NEAREST_MEMORIES = 3;

/** A series with a smaller share of a question's terms is off topic, and must not hide what was said later. */
const SHARE_OF_QUESTION = 0.6;

/**
 * The values of the attribute that is asked for, and the time to answer as of, where the current values would mislead:
 * the end of the period that the question names, or now if a value has yet to begin.
 */
export async function lookUpAttribute(
  workspace: Workspace,
  question: string,
  options: ParsedRecallOptions,
): Promise<{ values: Memory[]; asOf?: string }> {
  const now = options.now ?? toIso(nowMs(workspace));
  const dates = findDates(question, options.asOf ?? now);
  const undated = withoutDates(question, dates);
  const asked = attributeAsked(undated, workspace.speaker);
  const valuesAsOf = async (asOf: string | undefined): Promise<Memory[]> => {
    if (!asked) return [];
    const filters = { ...timesOf({ ...options, asOf }), ...filtersOf(options), limit: MOST_VALUES };
    return (await listMemories(workspace, { ...filters, attributeKey: attributeKeyOf(asked) as string }))
      .items;
  };

  const asOf = options.asOf ?? timeAsked(question, dates);
  const values = await valuesAsOf(asOf);
  if (values.length === 0) {
    const series =
      options.asOf === undefined && asOf ? await pastValues(workspace, undated, { ...options, asOf }) : [];
    // With no value for that time, a message that was sent later may still tell of it.
    if (series.length === 0) return { values, asOf: options.asOf };
    // Under a filter, only recall knows which of them may be shown.
    return { values: isFiltered(options) ? [] : series, asOf };
  }
  const isEarly =
    asOf === undefined && values.some(({ validFrom }) => validFrom && toMs(validFrom) > toMs(now));
  return isEarly ? { values: await valuesAsOf(now), asOf: now } : { values, asOf };
}

/** The end of the period that a question names, or of the time before it. "Since" and "after" ask about no one time. */
function timeAsked(question: string, [date]: DateMention[]): string | undefined {
  if (!date) return undefined;
  const lead = question.slice(0, date.start);
  if (/\b(?:since|after) $/i.test(lead)) return undefined;
  return /\b(?:before|until|prior to) $/i.test(lead) ? toIso(toMs(date.first) - 1) : `${date.last}T23:59:59Z`;
}

/**
 * What held at `asOf` in the series that a question is about, if that differs from today. The series is found by
 * recall and followed by its links, so the attribute needs no name.
 */
async function pastValues(
  workspace: Workspace,
  question: string,
  options: ParsedRecallOptions,
): Promise<Memory[]> {
  const present = { ...options, asOf: undefined };
  const { results } = await search({ ...workspace, alsoRead: [] }, question, {
    ...present,
    only: 'memories',
    limit: NEAREST_MEMORIES,
  });
  const ids = results.flatMap(({ hit }) => (hit.type === 'memory' ? hit.memory.id : []));
  const terms = [...new Set(topicTerms(question))];

  let best = { share: 0, series: [] as MemoryRecord[] };
  for (const record of await readRecords(workspace, ids)) {
    const series = await readSeries(workspace, record);
    const known = new Set(series.flatMap(({ head }) => topicTerms(head.statement.claim)));
    const share = terms.filter((term) => known.has(term)).length / terms.length;
    if (share > best.share) best = { share, series };
  }
  if (best.share < SHARE_OF_QUESTION) return [];
  const seriesIds = best.series.map(({ row }) => row.id);
  const then = (await loadMemories(workspace, seriesIds, timesOf(options))).filter(({ current }) => current);
  const today = await loadMemories(workspace, seriesIds, timesOf(present));
  const hasChanged = then.some(({ id }) => !today.some((memory) => memory.id === id && memory.current));
  return hasChanged ? then.slice(0, MOST_VALUES) : [];
}

/** Puts the values that recall missed first. "I'm a midwife" has no word of "What is my job?" to be found by. */
function withValues(
  { subject, alsoRead }: Workspace,
  results: SearchResult[],
  values: Memory[],
): SearchResult[] {
  const score = results[0]?.hit.score ?? 1;
  const whose = alsoRead?.length ? { subject } : {};
  const added = values
    .filter(({ id }) => !results.some(({ hit }) => hit.type === 'memory' && hit.memory.id === id))
    .map((memory): SearchResult => {
      const opponents = values.filter(({ id }) => memory.disputedWith.includes(id));
      return { hit: { type: 'memory', ...whose, score, text: memory.claim, memory }, opponents };
    });
  return [...added, ...results];
}
