import { z } from 'zod';
import type { Precision } from './vocabulary.js';

export const DAY_MS = 86_400_000;

const ISO_TIME =
  /^(\d{4})-(\d{2})-(\d{2})(?:[T ](\d{2}):(\d{2})(?::(\d{2})(?:[.,](\d+))?)?\s?(Z|[+-]\d{2}(?::?\d{2})?)?)?$/i;

/** A point in time, with the offset from UTC at which it was written. */
export interface Instant {
  ms: number;
  offsetMinutes: number;
}

/** Reads an ISO 8601 date or time. One without an offset is UTC, so that no result depends on the machine. */
export function parseInstant(text: string): Instant | undefined {
  const match = ISO_TIME.exec(text.trim());
  if (!match) return undefined;
  const [, year, month, day, hour = '00', minute = '00', second = '00', fraction = '', zone = 'Z'] = match;
  const wall = `${year}-${month}-${day}T${hour}:${minute}:${second}`;
  const wallMs = Date.parse(`${wall}.${fraction.padEnd(3, '0').slice(0, 3)}Z`);
  // Date.parse rolls 30 February over into March; the round trip catches that.
  if (Number.isNaN(wallMs) || !new Date(wallMs).toISOString().startsWith(wall)) return undefined;

  const digits = zone.replace(/\D/g, '').padEnd(4, '0');
  const [hours, minutes] = [Number(digits.slice(0, 2)), Number(digits.slice(2))];
  if (hours > 18 || minutes > 59) return undefined;
  const offsetMinutes = zone.startsWith('-') ? 0 - (hours * 60 + minutes) : hours * 60 + minutes;
  return { ms: wallMs - offsetMinutes * 60_000, offsetMinutes };
}

/** Writes an instant in its own offset, so its first ten characters are the speaker's calendar date. */
export function formatInstant({ ms, offsetMinutes }: Instant): string {
  const wall = new Date(ms + offsetMinutes * 60_000).toISOString();
  if (offsetMinutes === 0) return wall;
  const offset = new Date(Math.abs(offsetMinutes) * 60_000).toISOString().slice(11, 16);
  return `${wall.slice(0, -1)}${offsetMinutes < 0 ? '-' : '+'}${offset}`;
}

/** The last millisecond of the year, month, week or day that begins at an instant, on that instant's calendar. */
export function endOfPeriod({ ms, offsetMinutes }: Instant, precision: Precision): number {
  if (precision === 'time') return ms;
  const offsetMs = offsetMinutes * 60_000;
  const end = new Date(ms + offsetMs);
  if (precision === 'year') end.setUTCFullYear(end.getUTCFullYear() + 1);
  else if (precision === 'month') end.setUTCMonth(end.getUTCMonth() + 1);
  else end.setUTCDate(end.getUTCDate() + (precision === 'week' ? 7 : 1));
  return end.getTime() - offsetMs - 1;
}

export const AN_ISO_TIME = 'an ISO 8601 time such as 2026-03-14 or 2026-03-14T09:30+01:00';

export const isoTimeSchema = z
  .string({ error: `must be ${AN_ISO_TIME}` })
  .refine((text) => parseInstant(text) !== undefined, {
    error: ({ input }) => `${JSON.stringify(String(input).slice(0, 40))} is not ${AN_ISO_TIME}`,
  })
  .describe('An ISO 8601 date or time; UTC unless it has an offset.');

/** A time as callers give it: an ISO string or a Date. */
export const timeSchema = z.preprocess(
  (value) => (value instanceof Date ? (value.toJSON() ?? 'Invalid Date') : value),
  isoTimeSchema,
) as unknown as z.ZodType<string, string | Date>;

/** Milliseconds since 1970 for a time that has passed `timeSchema`. */
export function toMs(time: string): number;
export function toMs(time: string | undefined): number | undefined;
export function toMs(time: string | undefined): number | undefined {
  return time === undefined ? undefined : parseInstant(time)?.ms;
}

export function toIso(ms: number): string;
export function toIso(ms: number | null): string | null;
export function toIso(ms: number | null): string | null {
  return ms === null ? null : new Date(ms).toISOString();
}

const WEEKDAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];

/** Formats an ISO time for a prompt, in its own offset. The weekday lets a model resolve "last Friday". */
export function describeTime(at: string): string {
  return `${WEEKDAYS[new Date(at.slice(0, 10)).getUTCDay()]} ${at.slice(0, 16)}`;
}
