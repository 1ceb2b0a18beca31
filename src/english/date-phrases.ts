import {
  calendarDay,
  type Day,
  dayOf,
  monthsFrom,
  oneDay,
  type Period,
  partsOf,
  periodAround,
  shift,
  type Unit,
} from './calendar.js';
import { NUMBER_WORDS } from './grammar.js';

export const MONTHS =
  'January February March April May June July August September October November December'.split(' ');
const WEEKDAYS = 'mon tue wed thu fri sat sun'.split(' ');
const COUNTS = [...NUMBER_WORDS.keys()];
/** One to nineteen, and twenty to ninety, as alternatives of a pattern. */
const [ONES, TENS] = [COUNTS.slice(1, 20).join('|'), COUNTS.slice(20, -1).join('|')];
const ORDINALS = `zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
  thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`.split(/\s+/);

/** The month in which each season starts, north of the equator. */
const SEASONS: Record<string, number> = { spring: 2, summer: 5, autumn: 8, fall: 8, winter: 11 };

/** Holidays, by their names without spaces or punctuation. */
const HOLIDAYS: Record<string, (year: number) => Day> = {
  christmaseve: (year) => dayOf(year, 11, 24),
  christmas: (year) => dayOf(year, 11, 25),
  boxing: (year) => dayOf(year, 11, 26),
  newyearseve: (year) => dayOf(year, 11, 31),
  newyears: (year) => dayOf(year, 0, 1),
  valentines: (year) => dayOf(year, 1, 14),
  independence: (year) => dayOf(year, 6, 4),
  halloween: (year) => dayOf(year, 9, 31),
  thanksgiving: (year) => dayOf(year, 10, 22) + ((10 - partsOf(dayOf(year, 10, 22)).weekday) % 7),
};

/** What each `{name}` in a rule's pattern stands for. */
export const FRAGMENTS: Record<string, string> = {
  month:
    'jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?',
  weekday: '(?:mon|tues|wednes|thurs|fri|satur|sun)day|tues|thurs?|fri',
  shortday: 'mon|tue|wed|sat|sun',
  date: `[0-3]?\\d(?:st|nd|rd|th)?|thirtieth|(?:(?:twenty|thirty)[ -])?(?:${ORDINALS.slice(1).join('|')})`,
  year: '(?:19|20)\\d\\d',
  unit: 'day|week|fortnight|month|quarter|year|yr|decade',
  count: `\\d{1,3}|(?:a )?(?:couple(?: of)?|few)|several|(?:half )?an?|(?:${TENS})(?:[ -](?:${ONES}))?|${ONES}`,
  which: 'this (?:past|(?:up)?coming)|last|this|next|(?:the )?(?:previous|past|following|coming)',
  season: Object.keys(SEASONS).join('|'),
  holiday:
    "christmas(?: eve| day)?|boxing day|new year['’]?s(?: eve| day)|valentine['’]?s day|independence day|halloween|thanksgiving",
};

function monthOf(word: string): number {
  return MONTHS.findIndex((month) => month.toLowerCase().startsWith(word.slice(0, 3)));
}

function weekdayOf(word: string): number {
  return WEEKDAYS.indexOf(word.slice(0, 3));
}

function dateOf(words: string): number {
  if (/^\d/.test(words)) return Number.parseInt(words, 10);
  if (words === 'thirtieth') return 30;
  const [tens, ones] = words.split(/[ -]/);
  return ones ? (tens === 'twenty' ? 20 : 30) + ORDINALS.indexOf(ones) : ORDINALS.indexOf(words);
}

export function isVague(count: string): boolean {
  return /couple|few|several/.test(count);
}

interface Duration {
  count: number;
  unit: Unit;
}

/** Half of each unit, expressed in a smaller unit. */
const HALVES: Record<Unit, Duration> = {
  day: { count: 0, unit: 'day' },
  week: { count: 3, unit: 'day' },
  month: { count: 2, unit: 'week' },
  quarter: { count: 6, unit: 'week' },
  year: { count: 6, unit: 'month' },
};

function halfOf({ count, unit }: Duration): Duration {
  return count === 1 ? HALVES[unit] : { count: count / 2, unit };
}

/** Parses a duration such as "a couple of weeks". */
function durationOf(count: string, unit: string): Duration {
  if (count.startsWith('half')) return halfOf(durationOf('a', unit));
  let number =
    Number(count) || count.split(/[ -]/).reduce((sum, word) => sum + (NUMBER_WORDS.get(word) ?? 0), 0) || 1;
  if (isVague(count)) number = count.includes('couple') ? 2 : 3;
  if (unit === 'fortnight') return { count: number * 2, unit: 'week' };
  if (unit === 'decade') return { count: number * 10, unit: 'year' };
  return { count: number, unit: unit === 'yr' ? 'year' : (unit as Unit) };
}

/** -1 for "last", 1 for "next" and 0 for a plain "this". */
function directionOf(which: string): number {
  if (/last|past|previous/.test(which)) return -1;
  return /next|coming|following/.test(which) ? 1 : 0;
}

/** Which way to look from today for a phrase that fits many days, such as "Friday". */
export type Lean = 'past' | 'future' | 'nearest';

type Groups = [string, string, string, string];

/** A date pattern and its parser. `read` gets the capture groups in lower case, with '' for an unmatched group. */
type Rule = { pattern: RegExp } & (
  | { relative: false; read(groups: Groups): Period | undefined }
  | { relative: true; read(groups: Groups, today: Day, lean: Lean): Period | undefined }
);

function compile(source: string): RegExp {
  const body = source.replace(/\{([a-z]+)\}/g, (_, name: string) => `(?:${FRAGMENTS[name]})`);
  // The lookarounds prevent matches inside paths, versions, prices and identifiers.
  return new RegExp(`(?<![\\w/.$£€#]|\\w-)${body}(?![a-z\\d_/%]|[.:,]\\d)`, 'gi');
}

function absolute(source: string, read: (groups: Groups) => Period | undefined): Rule {
  return { pattern: compile(source), relative: false, read };
}

function relative(
  source: string,
  read: (groups: Groups, today: Day, lean: Lean) => Period | undefined,
): Rule {
  return { pattern: compile(source), relative: true, read };
}

/** Picks the occurrence of a recurring period that a phrase means. `occurrence(0)` is the current one. */
function choose(
  occurrence: (step: number) => Period | undefined,
  which: string,
  today: Day,
  lean: Lean,
): Period | undefined {
  const all = [-4, -3, -2, -1, 0, 1, 2, 3, 4].flatMap((step) => occurrence(step) ?? []);
  if (directionOf(which) < 0) return all.findLast(({ last }) => last < today);
  if (directionOf(which) > 0) return all.find(({ first }) => first > today);
  const past = all.findLast(({ first }) => first <= today);
  const future = all.find(({ last }) => last >= today);
  if (lean !== 'nearest' || !past || !future) return lean === 'future' ? future : past;
  return today - past.last < future.first - today ? past : future;
}

function yearly(
  inYear: (year: number) => Period | undefined,
  which: string,
  today: Day,
  lean: Lean,
): Period | undefined {
  return choose((step) => inYear(partsOf(today).year + step), which, today, lean);
}

function dayOfMonth(date: number, today: Day, lean: Lean): Period | undefined {
  const inMonth = (step: number): Period | undefined => {
    const { year, month } = partsOf(shift(today, step, 'month'));
    return calendarDay(year, month, date);
  };
  return choose(inMonth, '', today, lean);
}

const COUNTED_FROM = new RegExp(`\\b(${FRAGMENTS.count}) (${FRAGMENTS.unit})s? (from|after|before) $`, 'i');

/**
 * If `before` ends in an offset such as "two weeks from", returns the shifted day and the offset's length in
 * characters.
 */
export function countedFrom(before: string, day: Period): { period: Period; length: number } | undefined {
  const [phrase, count = '', unit = '', way] = COUNTED_FROM.exec(before.toLowerCase()) ?? [];
  if (!phrase || day.precision !== 'day') return undefined;
  const duration = durationOf(count, unit);
  return {
    period: oneDay(shift(day.first, (way === 'before' ? -1 : 1) * duration.count, duration.unit)),
    length: phrase.length,
  };
}

function daysOfWeek(week: Day, name: string): Period {
  const monday = periodAround(week, 'week').first;
  if (name === 'weekend') return { first: monday + 5, last: monday + 6, precision: 'week' };
  return oneDay(monday + weekdayOf(name));
}

function offset(from: Day, sign: number, count: string, unit: string): Period {
  const duration = durationOf(count, unit);
  const day = shift(from, sign * duration.count, duration.unit);
  return duration.unit === 'week' ? oneDay(day) : periodAround(day, duration.unit);
}

function holiday(name: string, year: number): Period | undefined {
  const day = HOLIDAYS[name.replace(/ day$|[^a-z]/g, '')]?.(year);
  return day === undefined ? undefined : oneDay(day);
}

function season(name: string, year: number): Period {
  return monthsFrom(year, SEASONS[name] ?? 0, 3);
}

/** A range of days within one month, as in "14-16 June". */
function daysOfMonth(year: number, month: string, from: string, to: string): Period | undefined {
  const [first, last] = [from, to].map((date) => calendarDay(year, monthOf(month), dateOf(date)));
  return first && last && first.first < last.first ? { ...first, last: last.last } : undefined;
}

const NAMED_DAYS: Record<string, number> = { yesterday: -1, tomorrow: 1, tmrw: 1 };
const WEEKDAY_FIRST = '(?:(?:{weekday}|{shortday}),? )?';
const DAY_MONTH = `${WEEKDAY_FIRST}(?:the )?({date})(?: of |[ -]?)({month})`;
const MONTH_DAY = `${WEEKDAY_FIRST}({month})\\.?[ -](?:the )?({date})`;
const DAYS = '(\\d\\d?)(?:st|nd|rd|th)?[-–](\\d\\d?)(?:st|nd|rd|th)?';
/** Groups after which a bare month or year is a time, and not a name or an amount. */
const AFTER_PREPOSITION =
  '(?<=\\b(?:in|since|during|until|till|from|by|before|after|between|around|of|early|late|mid|year)[ -])';

/** Where matches overlap, the earliest wins, and then the longest. */
export const RULES: Rule[] = [
  absolute('({year})[-/.](\\d\\d?)[-/.](\\d\\d?)(?:T[\\d:.]+Z?)?', ([year, month, date]) =>
    calendarDay(+year, +month - 1, +date),
  ),
  absolute(
    '(\\d\\d?)[-/.](\\d\\d?)[-/.]({year})',
    ([first, second, year]) =>
      calendarDay(+year, +first - 1, +second) ?? calendarDay(+year, +second - 1, +first),
  ),
  absolute(`${DAY_MONTH}\\.?(?:,? |-| of | in )({year})`, ([date, month, year]) =>
    calendarDay(+year, monthOf(month), dateOf(date)),
  ),
  absolute(`({month}) ${DAYS},? ({year})`, ([month, from, to, year]) => daysOfMonth(+year, month, from, to)),
  absolute(`${DAYS} ({month}),? ({year})`, ([from, to, month, year]) => daysOfMonth(+year, month, from, to)),
  absolute('the week(end)? of (\\d\\d?) ({month}) ({year})', ([end, date, month, year]) => {
    const day = calendarDay(+year, monthOf(month), +date);
    return day && { first: day.first, last: day.first + (end ? 1 : 6), precision: 'week' };
  }),
  absolute(`${MONTH_DAY}(?:, ?| |-| of )({year})`, ([month, date, year]) =>
    calendarDay(+year, monthOf(month), dateOf(date)),
  ),
  absolute('({month})\\.?(?:,? |[-/]| of )({year})', ([month, year]) => monthsFrom(+year, monthOf(month), 1)),
  absolute('({year})[-/ ]({month})[-/ ](\\d\\d?)', ([year, month, date]) =>
    calendarDay(+year, monthOf(month), +date),
  ),
  absolute('({year})-(0[1-9]|1[0-2])', ([year, month]) => monthsFrom(+year, +month - 1, 1)),
  absolute('(?:the )?({season}),? (?:of )?({year})(?:[-–/](?:{year}|\\d\\d))?', ([name, year]) =>
    season(name, +year),
  ),
  absolute('({holiday}),? (?:of )?({year})', ([name, year]) => holiday(name, +year)),
  absolute('q([1-4]),? (?:of )?({year})', ([quarter, year]) => monthsFrom(+year, (+quarter - 1) * 3, 3)),
  absolute("(?:the )?((?:19|20)\\d0)'?s", ([year]) => monthsFrom(+year, 0, 120)),
  absolute(`${AFTER_PREPOSITION}({year})`, ([year]) => monthsFrom(+year, 0, 12)),

  relative(DAY_MONTH, ([date, month], today, lean) =>
    yearly((year) => calendarDay(year, monthOf(month), dateOf(date)), '', today, lean),
  ),
  relative(`({month}) ${DAYS}`, ([month, from, to], today, lean) =>
    yearly((year) => daysOfMonth(year, month, from, to), '', today, lean),
  ),
  relative(`${DAYS} ({month})`, ([from, to, month], today, lean) =>
    yearly((year) => daysOfMonth(year, month, from, to), '', today, lean),
  ),
  relative(MONTH_DAY, ([month, date], today, lean) =>
    yearly((year) => calendarDay(year, monthOf(month), dateOf(date)), '', today, lean),
  ),
  relative(
    '(?<=\\b(?:on|by|until|since) )the (\\d\\d?)(?:st|nd|rd|th)(?! (?!at|and|so|for|with|but|to)[a-z])',
    ([date], today, lean) => dayOfMonth(+date, today, lean),
  ),
  relative('(?:{weekday}|{shortday}),? (?:the )?(\\d\\d?)(?:st|nd|rd|th)', ([date], today, lean) =>
    dayOfMonth(+date, today, lean),
  ),
  relative('(?:the )?({date})(?: day)? (?:of )?({which}) month', ([date, which], today) => {
    const { year, month } = partsOf(shift(today, directionOf(which), 'month'));
    return calendarDay(year, month, dateOf(date));
  }),
  relative(
    `(?:({which}) |${AFTER_PREPOSITION})({month})(?! (?:be|have|not)\\b| \\d\\d?(?:st|nd|rd|th)?,? {year})`,
    ([which, month], today, lean) =>
      yearly((year) => monthsFrom(year, monthOf(month), 1), which, today, lean),
  ),
  relative('({month}),? (?:of )?({which}) year', ([month, which], today) =>
    monthsFrom(partsOf(today).year + directionOf(which), monthOf(month), 1),
  ),
  relative('({which}) ({season})', ([which, name], today, lean) =>
    yearly((year) => season(name, year), which, today, lean),
  ),
  relative('(?:({which}) |(?<=\\b(?:on|at|over|since|until) ))({holiday})', ([which, name], today, lean) =>
    yearly((year) => holiday(name, year), which, today, lean),
  ),
  relative(
    '(?:(?:the )?(day) (?:before|after) )?(yesterday|tomorrow|tmrw)(?: (?:morning|afternoon|evening|night))?',
    ([twice, name], today) => oneDay(today + (NAMED_DAYS[name] ?? 0) * (twice ? 2 : 1)),
  ),
  relative('(?:(?:earlier |later )?(?:today|tonight|this (?:morning|afternoon|evening)))', (_, today) =>
    oneDay(today),
  ),
  relative('(?<!the )last night', (_, today) => oneDay(today - 1)),
  relative('the other day', (_, today) => ({ first: today - 7, last: today - 1, precision: 'week' })),
  relative(
    '(?:({which}) )?({weekday})(?: (?:morning|afternoon|evening|night))?',
    ([which, name], today, lean) => choose((step) => daysOfWeek(today + step * 7, name), which, today, lean),
  ),
  relative('(?:({which}) |(?<=\\b(?:over|at|on) )the )weekend', ([which], today, lean) =>
    choose((step) => daysOfWeek(today + step * 7, 'weekend'), which, today, lean),
  ),
  relative('({count}) weekends ago', ([count], today) =>
    daysOfWeek(today - 7 * durationOf(count, 'week').count, 'weekend'),
  ),
  relative('({weekday}),? (?:of )?({which}) week', ([name, which], today) =>
    daysOfWeek(today + directionOf(which) * 7, name),
  ),
  relative('({which}) week,? (?:on )?({weekday})', ([which, name], today) =>
    daysOfWeek(today + directionOf(which) * 7, name),
  ),
  relative(
    '(?:earlier |later )?(?<!\\b(?:the|my|our|her|his|their) )({which}) (week|month|quarter|year)',
    ([which, name], today) => {
      const { unit } = durationOf('1', name);
      return periodAround(shift(today, directionOf(which), unit), unit);
    },
  ),
  relative('the (week|month|year) (before last|after next)', ([name, which], today) => {
    const { unit } = durationOf('1', name);
    return periodAround(shift(today, directionOf(which) * 2, unit), unit);
  }),
  relative('(?:the )?(last|past|previous|next|coming) ({count}) ({unit})s', ([which, count, unit], today) => {
    const duration = durationOf(count, unit);
    const far = shift(today, directionOf(which) * duration.count, duration.unit);
    const { precision } = periodAround(today, duration.unit);
    return far < today ? { first: far, last: today, precision } : { first: today + 1, last: far, precision };
  }),
  relative(
    '(?:(?:about|around|exactly|almost|nearly|roughly) )?({count}) ({unit})s? (ago(?: today)?|back|from (?:now(?! on)|today))',
    ([count, unit, way], today) => offset(today, way.startsWith('from') ? 1 : -1, count, unit),
  ),
  // In the past tense, "in two days" is a duration and not a date.
  relative("in ({count}) ({unit})s?(?:'? time)?", ([count, unit], today, lean) =>
    lean === 'past' ? undefined : offset(today, 1, count, unit),
  ),
];
