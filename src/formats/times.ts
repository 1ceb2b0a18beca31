import { SedimentError } from '../memory/errors.js';
import { DAY_MS, type Instant, parseInstant } from '../memory/time.js';
import { isPlausibleEpochMs } from './limits.js';
import { type DateOrder, dateOrders } from './schemas.js';

// Parses the timestamps in exported files. Date libraries need to be told the pattern or the locale, and an export
// states neither: a phone or a spreadsheet writes times as its own settings say.

/** A time as a file gives it. */
export interface WrittenTime {
  /** The date and the clock, as if they were in UTC. */
  wallMs: number;
  /** Undefined when the file doesn't say. */
  offsetMinutes?: number;
}

const AM_PM = {
  morning: String.raw`a\.? ?m\.?|vorm\.|morgens|vormittags|上午|凌晨|早上|清晨|午前|오전|ص`,
  afternoon: String.raw`p\.? ?m\.?|nachm\.|mittags|nachmittags|abends|中午|下午|傍晚|晚上|午後|오후|م`,
};
const SPELLED_PERIOD =
  '(?:in the|at|de la|da|du) (?:morning|afternoon|evening|night|mañana|madrugada|tarde|noche|manhã|noite|matin|soir)|nachts';
const DAY_PERIOD = `${AM_PM.morning}|${AM_PM.afternoon}|${SPELLED_PERIOD}`;
const ZONE = String.raw`(?:(?:utc|gmt) ?)?[+-]\d{1,2}(?::?\d{2})?|z|utc|gmt|[ecmp][sd]t|ces?t|ees?t|bst|jst|kst`;
const CLOCK = new RegExp(
  String.raw`(?:^|[ ,_]|(?<=\d)t)(?:(${DAY_PERIOD}) ?)?(\d{1,2})(?:[:.h](\d{2})(?:[:.](\d{2})(?:[.,](\d+))?)?|(?= ?[ap]\.?m))(?![\d./])` +
    String.raw`(?: ?(${DAY_PERIOD}|uhr))?(?: ?(${ZONE})\b)?`,
  'g',
);
const ZONE_HOURS: Record<string, number> = {
  ...{ est: -5, edt: -4, cst: -6, cdt: -5, mst: -7, mdt: -6, pst: -8, pdt: -7 },
  ...{ bst: 1, cet: 1, cest: 2, eet: 2, eest: 3, jst: 9, kst: 9 },
};
const NUMERIC_DATE = /^(\d{1,4}) ?[./年년-] ?(\d{1,2}) ?[./月월-] ?(\d{1,4})[.日일]?$/;
/** Korean, also with a Latin AM or PM, and Chinese or Japanese with the units written out. */
const ALWAYS_YEAR_FIRST = /[\p{Script=Hangul}年]|\d\. [ap]m \d/u;
const DIGIT_ZEROS = [0x660, 0x6f0, 0x966];
const MAX_LENGTH = 100;

export const DIRECTION_MARKS = /[\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069\ufeff]/g;

/** Drops direction marks, and makes spaces and digits plain. */
export function normalise(text: string): string {
  return text
    .normalize('NFKC')
    .replace(DIRECTION_MARKS, '')
    .replace(/[\u0660-\u0669\u06f0-\u06f9\u0966-\u096f]/g, (digit) => {
      const code = digit.charCodeAt(0);
      return String(code - (DIGIT_ZEROS.findLast((zero) => zero <= code) ?? 0));
    })
    .replaceAll('،', ',')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Reads an ISO, epoch, spreadsheet, numeric or spelled-out time. `assumed` says how to read 03/04/2026. */
export function readTime(written: string | number, assumed: DateOrder): WrittenTime | undefined {
  if (typeof written === 'number') return fromNumber(written);
  if (written.length > MAX_LENGTH) return undefined;
  const iso = parseInstant(written);
  if (iso) return fromInstant(iso, /\d:\d\d.*(?:z|[+-]\d\d(?::?\d\d)?)\s*$/i.test(written));

  const text = normalise(written)
    .toLowerCase()
    .replace(/ ?[([][^)\]]*[)\]]$/, '');
  const order = ALWAYS_YEAR_FIRST.test(text) ? 'ymd' : assumed;
  const compact = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:[t _-]?(\d\d)(\d\d)(\d\d)?(z|[+-]\d+)?)?$/.exec(text);
  if (compact) {
    const [, year, month, day, hour, minute, second = '00', zone = ''] = compact;
    const clock = hour === undefined ? '' : `T${hour}:${minute}:${second}${zone}`;
    const expanded = `${year}-${month}-${day}${clock}`;
    if (parseInstant(expanded)) return readTime(expanded, order);
  }
  if (/^\d+(?:[.,]\d+)?$/.test(text)) return fromNumber(Number(text.replace(',', '.')));

  // 07.04.24 reads as a date or as a clock, so each candidate is tried, the last one first.
  for (const clock of [...text.matchAll(CLOCK)].reverse()) {
    const day = readDate(`${text.slice(0, clock.index)} ${text.slice(clock.index + clock[0].length)}`, order);
    const time = day === undefined ? undefined : onDay(day, clock);
    if (time) return time;
  }
  const day = readDate(text, order);
  return day === undefined ? undefined : { wallMs: day };
}

function fromInstant({ ms, offsetMinutes }: Instant, zoned: boolean): WrittenTime {
  return zoned ? { wallMs: ms + offsetMinutes * 60_000, offsetMinutes } : { wallMs: ms };
}

/** Reads a number by its size: a spreadsheet's serial date, yyyymmdd, or an epoch time from seconds to nanoseconds. */
function fromNumber(value: number): WrittenTime | undefined {
  const [year1970, year2100] = [25_569, 73_051];
  if (value > year1970 && value < year2100) {
    return { wallMs: Math.round(((value - year1970) * DAY_MS) / 1000) * 1000 };
  }
  if (/^(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])$/.test(String(value))) {
    const day = readDate(String(value).replace(/(....)(..)/, '$1-$2-'), 'ymd');
    return day === undefined ? undefined : { wallMs: day };
  }
  const ms = [1e3, 1, 1e-3, 1e-6].map((scale) => value * scale).find(isPlausibleEpochMs);
  return ms === undefined ? undefined : { wallMs: Math.round(ms), offsetMinutes: 0 };
}

function onDay(dayMs: number, clock: RegExpMatchArray): WrittenTime | undefined {
  const [, before, hours, minutes = '0', seconds = '0', fraction = '0', after, zone] = clock;
  const hour = hourOfDay(Number(hours), before ?? after);
  if (hour > 23 || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  const ms = Math.floor(Number(`0.${fraction}`) * 1000 + 1e-6);
  const wallMs = dayMs + ((hour * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000 + ms;
  if (zone === undefined) return { wallMs };
  const [, sign, zoneHours = 0, zoneMinutes = 0] = /([+-])(\d{1,2}?):?(\d{2})?$/.exec(zone) ?? [];
  const offset = (ZONE_HOURS[zone] ?? Number(zoneHours)) * 60 + Number(zoneMinutes);
  return offset > 18 * 60 ? undefined : { wallMs, offsetMinutes: sign === '-' ? 0 - offset : offset };
}

const MORNING = new RegExp(`^(?:${AM_PM.morning})$|morning|mañana|madrugada|manhã|matin`);

function hourOfDay(hour: number, half: string | undefined): number {
  if (half === undefined || half === 'uhr' || hour > 12) return hour;
  const smallHours = /night|noche|noite|nachts/.test(half) && hour % 12 < 6;
  return (hour % 12) + (smallHours || MORNING.test(half) ? 0 : 12);
}

function readDate(written: string, order: DateOrder): number | undefined {
  const text = written.replace(/^\D+/, '').replace(/[^\d.日일]+$|(?<=\d) \D+$|, \D+$/, '');
  const [, first = '', second = '', third = ''] = NUMERIC_DATE.exec(text) ?? [];
  if (first === '') return readSpelledDate(written);
  if (first.length === 4 || order === 'ymd') return calendarDay(first, second, third);
  return order === 'dmy' ? calendarDay(third, second, first) : calendarDay(third, first, second);
}

function readSpelledDate(text: string): number | undefined {
  const words = text.match(/\p{L}{3,}/gu) ?? [];
  // Take the last match, since the weekday comes first and may look like a month (Spanish "mar" is Tuesday).
  const month = words.map(monthNamed).findLast((each) => each !== undefined);
  const [one, other, ...rest] = text.match(/\d+/g) ?? [];
  if (month === undefined || one === undefined || other === undefined || rest.length > 0) return undefined;
  return one.length === 4 ? calendarDay(one, month, other) : calendarDay(other, month, one);
}

let monthNames: string[][] | undefined;

function monthNamed(word: string): string | undefined {
  monthNames ??= ['en', 'de', 'fr', 'es', 'pt', 'it', 'nl', 'ru'].map((locale) => {
    const format = new Intl.DateTimeFormat(locale, { day: 'numeric', month: 'long', timeZone: 'UTC' });
    return Array.from({ length: 12 }, (_, month) => {
      const parts = format.formatToParts(Date.UTC(2000, month));
      return parts.find(({ type }) => type === 'month')?.value.toLowerCase() ?? '';
    });
  });
  const indexes = monthNames.map((names) => names.findIndex((name) => name.startsWith(word)));
  const index = indexes.find((each) => each !== -1);
  return index === undefined ? undefined : String(index + 1);
}

function calendarDay(year: string, month: string, day: string): number | undefined {
  const century = year.length !== 2 ? '' : Number(year) < 70 ? '20' : '19';
  return parseInstant(`${century}${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`)?.ms;
}

export interface Dated {
  at: string;
  where: string;
}

const ORDER_NAMES: Record<DateOrder, string> = { dmy: 'day first', mdy: 'month first', ymd: 'year first' };

/** Whether a time is written like 03/04/26, whose meaning depends on the writer's country. */
export function needsOrder(written: string): boolean {
  if (/^\d{4}/.test(written)) return false;
  return /(?<![\d:.-]|\d{4}\. )\d{1,2} ?([./-]) ?\d{1,2} ?\1 ?\d\d/.test(normalise(written.slice(0, 100)));
}

/** The order that fits a file's dates best. It throws if two orders fit equally well and give different dates. */
export async function inferDateOrder(dates: AsyncIterable<Dated>): Promise<DateOrder> {
  const fits = dateOrders.map((order) => ({ order, unreadable: 0, backwards: 0, last: -Infinity }));
  /** The first date that is valid in both orders, with different meanings. */
  let doubtful: Dated | undefined;
  /** For day-first and for month-first, a date that is valid in that order and not in the other. */
  const onlyFits = new Map<DateOrder, Dated>();
  for await (const date of dates) {
    const readings = fits.map((fit) => {
      const ms = readTime(date.at, fit.order)?.wallMs;
      if (ms === undefined) fit.unreadable += 1;
      else if (ms < fit.last) fit.backwards += 1;
      fit.last = ms ?? fit.last;
      return ms;
    });
    const [dayFirst, monthFirst] = readings;
    if (dayFirst === monthFirst) continue;
    if (dayFirst === undefined || monthFirst === undefined) {
      onlyFits.set(dayFirst === undefined ? 'mdy' : 'dmy', date);
    } else doubtful ??= date;
  }

  const fewest = Math.min(...fits.map((fit) => fit.unreadable));
  const best = fits.filter((fit) => fit.unreadable === fewest);
  // Nearly any date is also valid as yy/mm/dd, which is rare. It counts only if no other order keeps the dates
  // ascending.
  const yearFirst = best.find((fit) => fit.order === 'ymd');
  const others = best.filter((fit) => fit !== yearFirst);
  if (yearFirst && others.length === 0) return 'ymd';
  const onlyYearFirstAscends = yearFirst?.backwards === 0 && others.every((fit) => fit.backwards > 0);
  if (doubtful && (others.length === 2 || onlyFits.size === 2)) throw ambiguous(doubtful, ['dmy', 'mdy']);
  const [witness] = onlyFits.values();
  const order = others[0]?.order ?? 'dmy';
  if (witness && onlyFits.size === 2 && others.length === 2) throw ambiguous(witness, ['dmy', 'mdy']);
  if (witness && onlyYearFirstAscends) throw ambiguous(witness, [order, 'ymd']);
  return order;
}

function ambiguous({ at, where }: Dated, orders: DateOrder[]): SedimentError {
  const choices = orders.map((order) => `--date-order ${order} (${ORDER_NAMES[order]})`).join(' or ');
  return new SedimentError(
    'invalid_input',
    `The file's dates don't settle the order of day and month in "${at}" (${where}). Set ${choices}; in the library, dateOrder.`,
  );
}

/**
 * Converts written times to the speaker's zone, so that "yesterday" is later resolved by their calendar. A time without
 * an offset is taken as local. A UTC time keeps its instant, and gets the zone's offset.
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
