import { NUMBER_WORDS } from '../vocabulary/grammar.js';
import { type Day, dayOf, partsOf, type Unit } from './period.js';

export const MONTHS =
  'January February March April May June July August September October November December'.split(' ');
const WEEKDAYS = 'mon tue wed thu fri sat sun'.split(' ');
const COUNTS = [...NUMBER_WORDS.keys()];
/** One to nineteen, and twenty to ninety, as alternatives of a pattern. */
const [ONES, TENS] = [COUNTS.slice(1, 20).join('|'), COUNTS.slice(20, -1).join('|')];
const ORDINALS = `zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
  thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth`.split(/\s+/);

/** The month in which each season starts, north of the equator. */
export const SEASONS: Record<string, number> = { spring: 2, summer: 5, autumn: 8, fall: 8, winter: 11 };

/** Holidays, by their names without spaces or punctuation. */
export const HOLIDAYS: Record<string, (year: number) => Day> = {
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

export function monthOf(word: string): number {
  return MONTHS.findIndex((month) => month.toLowerCase().startsWith(word.slice(0, 3)));
}

export function weekdayOf(word: string): number {
  return WEEKDAYS.indexOf(word.slice(0, 3));
}

export function dateOf(words: string): number {
  if (/^\d/.test(words)) return Number.parseInt(words, 10);
  if (words === 'thirtieth') return 30;
  const [tens, ones] = words.split(/[ -]/);
  return ones ? (tens === 'twenty' ? 20 : 30) + ORDINALS.indexOf(ones) : ORDINALS.indexOf(words);
}

export function isVague(count: string): boolean {
  return /couple|few|several/.test(count);
}

interface Length {
  count: number;
  unit: Unit;
}

/** Half of each unit, in a smaller one. */
const HALVES: Record<Unit, Length> = {
  day: { count: 0, unit: 'day' },
  week: { count: 3, unit: 'day' },
  month: { count: 2, unit: 'week' },
  quarter: { count: 6, unit: 'week' },
  year: { count: 6, unit: 'month' },
};

function halfOf({ count, unit }: Length): Length {
  return count === 1 ? HALVES[unit] : { count: count / 2, unit };
}

/** A length of time such as "a couple of weeks". */
export function lengthOf(count: string, unit: string): Length {
  if (count.startsWith('half')) return halfOf(lengthOf('a', unit));
  let number =
    Number(count) || count.split(/[ -]/).reduce((sum, word) => sum + (NUMBER_WORDS.get(word) ?? 0), 0) || 1;
  if (isVague(count)) number = count.includes('couple') ? 2 : 3;
  if (unit === 'fortnight') return { count: number * 2, unit: 'week' };
  if (unit === 'decade') return { count: number * 10, unit: 'year' };
  return { count: number, unit: unit === 'yr' ? 'year' : (unit as Unit) };
}

/** -1 for "last", 1 for "next" and 0 for a plain "this". */
export function directionOf(which: string): number {
  if (/last|past|previous/.test(which)) return -1;
  return /next|coming|following/.test(which) ? 1 : 0;
}
