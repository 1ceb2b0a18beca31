import { DAY_MS, parseInstant } from '../../memory/time.js';
import { dayOf, isoDate, type Period } from './period.js';
import { countedFrom, type Lean, RULES } from './rules.js';
import { isVague } from './words.js';

/** A time phrase, and the days that it means on the speaker's calendar. */
export interface DateMention {
  /** The phrase's place in the text. A leading "on" or "in" is not part of it. */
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

/** Every rule needs one of these, and most text has none. */
const MAY_HOLD_DATE =
  /\d|day|week|month|quarter|year|yr|decade|night|morning|afternoon|evening|tomorrow|tmrw|\b(?:jan|feb|mar(?:ch)?\b|apr|may\b|jun|jul|aug|sep|oct|nov(?:ember)?\b|dec(?:ember)?\b|tues|thur|fri\b|spring|summer|autumn|fall|winter|christmas|halloween|thanksgiving)/i;

/** ISO dates have four-digit years. */
const [EARLIEST, LATEST] = [dayOf(1000, 0, 1), dayOf(9999, 0, 1)];

/** "Every Friday" names no particular day. */
const RECURRING = /\b(?:every|each|every other) $/i;

/**
 * Finds the English time phrases in a text, in order. `said` is an ISO time whose offset gives the
 * speaker's date; without it, only phrases that name their year are found.
 */
export function findDates(text: string, said?: string | null, lean: Lean = 'past'): DateMention[] {
  if (!MAY_HOLD_DATE.test(text)) return [];
  const instant = said ? parseInstant(said) : undefined;
  const today = instant && Math.floor((instant.ms + instant.offsetMinutes * 60_000) / DAY_MS);

  const found: (Omit<DateMention, 'first' | 'last' | 'precision' | 'vague'> & { period?: Period })[] = [];
  for (const rule of RULES) {
    for (const match of text.matchAll(rule.pattern)) {
      const [a = '', b = '', c = '', d = ''] = match.slice(1).map((group) => group?.toLowerCase());
      let period: Period | undefined;
      if (!rule.relative) period = rule.read([a, b, c, d]);
      else if (today !== undefined) period = rule.read([a, b, c, d], today, lean);
      found.push({ start: match.index, end: match.index + match[0].length, relative: rule.relative, period });
    }
  }

  const mentions: DateMention[] = [];
  let covered = 0;
  for (const { period: named, ...place } of found.sort((x, y) => x.start - y.start || y.end - x.end)) {
    if (place.start < covered) continue;
    const counted = named && countedFrom(text.slice(Math.max(covered, place.start - 40), place.start), named);
    const period = counted?.period ?? named;
    place.start -= counted?.length ?? 0;
    // An impossible date still covers its words, so that no part of it is read as another date.
    covered = place.end;
    if (!period || period.first < EARLIEST || period.last > LATEST) continue;
    if (RECURRING.test(text.slice(Math.max(0, place.start - 12), place.start))) continue;
    const phrase = text.slice(place.start, place.end).toLowerCase();
    mentions.push({
      ...place,
      first: isoDate(period.first),
      last: isoDate(period.last),
      precision: period.precision,
      vague: isVague(phrase) || /^(?:about|around|almost|nearly|roughly|the other)/.test(phrase),
    });
  }
  return mentions;
}
