import { DAY_MS } from '../memory/time.js';
import type { Precision } from '../memory/vocabulary.js';

/** A date on the speaker's local calendar, as the number of days since 1970-01-01. */
export type Day = number;

export type Unit = 'day' | 'week' | 'month' | 'quarter' | 'year';

/** A range of whole days, including both ends. */
export interface Period {
  first: Day;
  last: Day;
  precision: Exclude<Precision, 'time'>;
}

const MONTHS_IN = { month: 1, quarter: 3, year: 12 };

/** Months count from 0. Months and days past the end roll over. */
export function dayOf(year: number, month: number, date: number): Day {
  return Date.UTC(year, month, date) / DAY_MS;
}

/** Weekdays count from Monday, which is 0. */
export function partsOf(day: Day): { year: number; month: number; date: number; weekday: number } {
  const time = new Date(day * DAY_MS);
  return {
    year: time.getUTCFullYear(),
    month: time.getUTCMonth(),
    date: time.getUTCDate(),
    weekday: (time.getUTCDay() + 6) % 7,
  };
}

export function isoDate(day: Day): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}

export function oneDay(day: Day): Period {
  return { first: day, last: day, precision: 'day' };
}

/** The day, or nothing when the calendar has no such date. */
export function calendarDay(year: number, month: number, date: number): Period | undefined {
  const day = dayOf(year, month, date);
  return month >= 0 && partsOf(day).month === month ? oneDay(day) : undefined;
}

export function monthsFrom(year: number, month: number, count: number): Period {
  const precision = count % 12 === 0 ? 'year' : 'month';
  return { first: dayOf(year, month, 1), last: dayOf(year, month + count, 0), precision };
}

/** The day, week, month, quarter or year that contains a day. */
export function periodAround(day: Day, unit: Unit): Period {
  const { year, month, weekday } = partsOf(day);
  if (unit === 'day') return oneDay(day);
  if (unit === 'week') return { first: day - weekday, last: day - weekday + 6, precision: 'week' };
  return monthsFrom(year, month - (month % MONTHS_IN[unit]), MONTHS_IN[unit]);
}

export function shift(day: Day, count: number, unit: Unit): Day {
  if (unit === 'day' || unit === 'week') return day + count * (unit === 'week' ? 7 : 1);
  const { year, month, date } = partsOf(day);
  const target = month + count * MONTHS_IN[unit];
  return Math.min(dayOf(year, target, date), dayOf(year, target + 1, 0));
}
