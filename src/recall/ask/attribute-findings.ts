import { type DateMention, findDates, withoutDates } from '../../english/dates.js';
import { attributeAsked } from '../../english/question-form.js';
import { nowMs } from '../../ledger/binding.js';
import { attributeKeyOf } from '../../ledger/keys.js';
import { listMemories } from '../../ledger/listings.js';
import { loadMemories } from '../../ledger/memories.js';
import { type MemoryRecord, readRecords, readSeries } from '../../ledger/records.js';
import { filtersOf, isFiltered } from '../../memory/records/filters.js';
import type { Memory } from '../../memory/records/memory.js';
import { toIso, toMs } from '../../memory/time.js';
import { topicTerms } from '../../storage/search/words.js';
import type { Workspace } from '../../workspace.js';
import type { Finding } from '../hits/gather-hits.js';
import { search, timesOf } from '../recall.js';
import type { ParsedRecallOptions } from '../recall-schemas.js';

const MOST_VALUES = 4;

const NEAREST_MEMORIES = 3;

/** A series with fewer of a question's words is beside its point, and must not hide what was said later. */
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
  const { findings } = await search({ ...workspace, alsoRead: [] }, question, {
    ...present,
    only: 'memories',
    limit: NEAREST_MEMORIES,
  });
  const ids = findings.flatMap(({ hit }) => (hit.type === 'memory' ? hit.memory.id : []));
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
export function withValues(
  { subject, alsoRead }: Workspace,
  findings: Finding[],
  values: Memory[],
): Finding[] {
  const score = findings[0]?.hit.score ?? 1;
  const whose = alsoRead?.length ? { subject } : {};
  const added = values
    .filter(({ id }) => !findings.some(({ hit }) => hit.type === 'memory' && hit.memory.id === id))
    .map((memory): Finding => {
      const opponents = values.filter(({ id }) => memory.disputedWith.includes(id));
      return { hit: { type: 'memory', ...whose, score, text: memory.claim, memory }, opponents };
    });
  return [...added, ...findings];
}
