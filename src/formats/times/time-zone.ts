import type { Instant } from '../../memory/time.js';
import type { WrittenTime } from './written-time.js';

/**
 * Places written times in the speaker's zone, so that "yesterday" is later resolved by their calendar.
 * A bare clock is taken as local. A UTC time, which is how servers record any zone, keeps its instant.
 */
export function inTimeZone(timeZone: string | undefined): (time: WrittenTime) => Instant {
  const offsetAt = timeZone === undefined ? () => 0 : offsetsOf(timeZone);
  return ({ wallMs, offsetMinutes }) => {
    if (offsetMinutes === 0) return { ms: wallMs, offsetMinutes: offsetAt(wallMs) };
    const offset = offsetMinutes ?? offsetAt(wallMs - offsetAt(wallMs) * 60_000);
    return { ms: wallMs - offset * 60_000, offsetMinutes: offset };
  };
}

function offsetsOf(timeZone: string): (ms: number) => number {
  if (/^[+-]/.test(timeZone)) return () => minutesIn(timeZone);
  const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  return (ms) => minutesIn(format.format(ms));
}

function minutesIn(text: string): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):(\d\d)/.exec(text) ?? [];
  const size = Number(hours) * 60 + Number(minutes);
  return sign === '-' ? 0 - size : size;
}
