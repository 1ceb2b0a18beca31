import { matchesOf } from '../memory/text/matches.js';
import { DAY_MS, parseInstant } from '../memory/time.js';
import type { Precision } from '../memory/vocabulary.js';
import { dayOf, isoDate, type Period } from './calendar.js';
import { countedFrom, isVague, type Lean, MONTHS, RULES } from './date-phrases.js';

/** A time phrase, and the days that it means on the speaker's calendar. */
export interface DateMention {
  /** The phrase's offsets in the text. A leading "on" or "in" is not part of it. */
  start: number;
  end: number;
  /** The first and last day, as YYYY-MM-DD. */
  first: string;
  last: string;
  precision: Period['precision'];
  /** Its meaning depends on when it was said. */
  relative: boolean;
  /** An estimate, such as "a few weeks ago". */
  vague: boolean;
}

/** A cheap test that skips the rules for most text. Every rule's match contains one of these. */
const MAY_HOLD_DATE =
  /\d|day|week|month|quarter|year|yr|decade|night|morning|afternoon|evening|tomorrow|tmrw|\b(?:jan|feb|mar(?:ch)?\b|apr|may\b|jun|jul|aug|sep|oct|nov(?:ember)?\b|dec(?:ember)?\b|tues|thur|fri\b|spring|summer|autumn|fall|winter|christmas|halloween|thanksgiving)/i;

/** ISO dates have four-digit years. */
const [EARLIEST, LATEST] = [dayOf(1000, 0, 1), dayOf(9999, 0, 1)];

/** A phrase after one of these words recurs ("every Friday"), so it is not a date. */
const RECURRING = /\b(?:every|each|every other) $/i;

/**
 * Finds the English time phrases in a text, in order. `said` is an ISO time whose offset gives the
 * speaker's date; without it, only phrases that name their year are found.
 *
 * chrono reads single dates as well, but far fewer ranges, such as "last week" (see docs/benchmarks.md).
 */
export function findDates(text: string, said?: string | null, lean: Lean = 'past'): DateMention[] {
  if (!MAY_HOLD_DATE.test(text)) return [];
  const instant = said ? parseInstant(said) : undefined;
  const today = instant && Math.floor((instant.ms + instant.offsetMinutes * 60_000) / DAY_MS);

  const found: (Omit<DateMention, 'first' | 'last' | 'precision' | 'vague'> & { period?: Period })[] = [];
  for (const rule of RULES) {
    for (const match of matchesOf(text, rule.pattern)) {
      const [a = '', b = '', c = '', d = ''] = match.slice(1).map((group) => group?.toLowerCase());
      let period: Period | undefined;
      if (!rule.relative) period = rule.read([a, b, c, d]);
      else if (today !== undefined) period = rule.read([a, b, c, d], today, lean);
      found.push({ start: match.index, end: match.index + match[0].length, relative: rule.relative, period });
    }
  }

  const mentions: DateMention[] = [];
  let covered = 0;
  for (const { period: named, ...span } of found.sort((x, y) => x.start - y.start || y.end - x.end)) {
    if (span.start < covered) continue;
    const counted = named && countedFrom(text.slice(Math.max(covered, span.start - 40), span.start), named);
    const period = counted?.period ?? named;
    span.start -= counted?.length ?? 0;
    // An impossible date (30 February 2021) still consumes its words, so that no part is read as another date.
    covered = span.end;
    if (!period || period.first < EARLIEST || period.last > LATEST) continue;
    if (RECURRING.test(text.slice(Math.max(0, span.start - 12), span.start))) continue;
    const phrase = text.slice(span.start, span.end).toLowerCase();
    mentions.push({
      ...span,
      first: isoDate(period.first),
      last: isoDate(period.last),
      precision: period.precision,
      vague: isVague(phrase) || /^(?:about|around|almost|nearly|roughly|the other)/.test(phrase),
    });
  }
  return mentions;
}

const LEADS_TO_DATE = /,?(?: as \w+ed)?(?: (?:on|in|during|around|as of|of|by))?(?: the| early| late)? $/i;

/** Removes date phrases and their prepositions: "Where did I live in March?" becomes "Where did I live?". */
export function withoutDates(text: string, dates: DateMention[]): string {
  return dates.reduceRight(
    (rest, { start, end }) => rest.slice(0, start).replace(LEADS_TO_DATE, '') + rest.slice(end),
    text,
  );
}

interface Described {
  /** An ISO date, or a time that starts with one. */
  first: string;
  last?: string;
  precision: Precision;
  vague?: boolean;
}

function formatDate(iso: string, precision: Precision): string {
  const [year, month, date] = iso.slice(0, 10).split('-').map(Number);
  if (precision === 'year') return `${year}`;
  return `${precision === 'month' ? '' : `${date} `}${MONTHS[(month ?? 1) - 1]} ${year}`;
}

/** A date in words, no more exact than it is known: "9 March 2022", "the week of 7 March 2022", "2021". */
export function describeDate({ first, last, precision }: Described): string {
  const from = formatDate(first, precision);
  const days = last ? (Date.parse(last) - Date.parse(first)) / DAY_MS + 1 : 7;
  if (precision === 'week' && days <= 7) return `the ${days === 2 ? 'weekend' : 'week'} of ${from}`;
  const to = formatDate(last ?? first, precision);
  return from === to ? from : `${from} to ${to}`;
}

/** `describeDate` with a preposition ("on 9 March 2022"), to replace a relative phrase such as "yesterday". */
export function describeWhen(date: Described): string {
  const words = describeDate(date);
  if (words.includes(' to ')) return `between ${words.replace(' to ', ' and ')}`;
  if (date.vague) return `around ${words}`;
  const onDay = date.precision === 'day' || date.precision === 'time' || words.startsWith('the weekend');
  return `${onDay ? 'on' : 'in'} ${words}`;
}
