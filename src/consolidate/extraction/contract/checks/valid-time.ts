import { describeDate } from '../../../../english/dates/describe-date.js';
import { type DateMention, findDates } from '../../../../english/dates/find-dates.js';
import type { Draft } from '../../../../memory/records/statement.js';
import { DAY_MS, formatInstant, parseInstant, toIso } from '../../../../memory/time.js';
import type { Evidence, Quote } from './evidence.js';
import { ENGLISH } from './wording.js';

type ValidTime = Required<Pick<Draft, 'validAt' | 'precision'>>;
type Period = Pick<DateMention, 'first' | 'last' | 'precision'>;

/** The languages other than English whose dates can be read. */
const LOCALES = ['de', 'es', 'fr', 'it', 'ja', 'nl', 'pt', 'ru', 'sv', 'uk', 'zh'] as const;

const NEXT_OR_LAST_WEEKDAY = /^(?:next|last) \w+day$/i;
const COUNTED_FROM_NOW = /\b(?:yesterday|today|tonight|tomorrow|ago|last|next|this)\b/i;

/**
 * The time of a fact, if the one that a model gave comes from the episode's words or is the episode's own.
 * Code reads the words itself, so a slip in the model's arithmetic is put right, and an invention finds no match.
 */
export async function groundTime(
  given: string,
  claim: string,
  evidence: Evidence,
): Promise<ValidTime | undefined> {
  const [quote] = evidence.stated;
  const { at } = quote.passage.episode;
  const days = daysMeant(given, at);
  if (days.length === 0) return undefined;
  const isMeant = (period: Period): boolean => days.some((day) => holds(period, day));

  const quotes = [...evidence.stated, ...evidence.context];
  const stated = [
    ...quotes.flatMap(({ text, passage }) => periodsIn(text, passage.episode.at)),
    ...quotes.flatMap(({ passage }) => periodsIn(passage.text, passage.episode.at)),
  ];
  const matched = stated.find(isMeant) ?? (await foreignPeriods(quote)).find(isMeant);
  if (matched)
    return withClock(given, quote, matched) ?? { validAt: matched.first, precision: matched.precision };

  const today = at?.slice(0, 10);
  const [only, ...more] = findDates(quote.text, at).filter(({ last }) => today === undefined || last < today);
  if (!only) return at && days.includes(at.slice(0, 10)) ? { validAt: at, precision: 'time' } : undefined;
  const claimAgrees = findDates(claim, at).every(({ first }) => holds(only, first));
  return more.length === 0 && claimAgrees ? { validAt: only.first, precision: only.precision } : undefined;
}

/** A claim outlives the day that "next Friday" was counted from, so such words get their date beside them. */
export function withDatesSpelledOut({ claim, kind, validAt }: Draft, said: string | null): string {
  const [behind, ahead] = [findDates(claim, said, 'past'), findDates(claim, said, 'future')];
  if (kind === 'rule' || behind.some(({ relative }) => !relative)) return claim;
  return behind
    .filter(
      ({ start, first, vague }) =>
        !vague && ahead.some((date) => date.start === start && date.first === first),
    )
    .filter(
      ({ start, end }) => COUNTED_FROM_NOW.test(claim.slice(start, end)) && !/['’]/.test(claim[end] ?? ''),
    )
    .map((date) => ({
      ...date,
      ...otherReading(date, claim, said).find(({ first }) => validAt?.startsWith(first)),
    }))
    .reduceRight(
      (text, date) => `${text.slice(0, date.end)} (${describeDate(date)})${text.slice(date.end)}`,
      claim,
    );
}

/** The calendar days that a model's time may mean: as written, and on the speaker's clock. */
function daysMeant(given: string, said: string | null): string[] {
  const whole = /^\d{4}(?:-\d{2})?$/.test(given) ? `${given}-01-01`.slice(0, 10) : given;
  const instant = parseInstant(whole);
  if (!instant) return [];
  const offsetMinutes = (said && parseInstant(said)?.offsetMinutes) || 0;
  const zoned = /T(?!00:00).*(?:Z|[+-]\d\d:?\d\d)$/i.test(whole);
  return [whole.slice(0, 10), ...(zoned ? [formatInstant({ ...instant, offsetMinutes }).slice(0, 10)] : [])];
}

/** "On Friday" may lie behind or ahead, and people differ by a week on which one is "next Friday". */
function periodsIn(text: string, said: string | null): Period[] {
  const dates = [...findDates(text, said, 'past'), ...findDates(text, said, 'future')];
  return dates.flatMap((date) => [date, ...otherReading(date, text, said)]);
}

function otherReading(
  { start, end, first, precision }: DateMention,
  text: string,
  said: string | null,
): Period[] {
  if (!said || precision !== 'day' || !NEXT_OR_LAST_WEEKDAY.test(text.slice(start, end))) return [];
  const distance = (Date.parse(first) - Date.parse(said.slice(0, 10))) / DAY_MS;
  const shift = Math.sign(distance) * (Math.abs(distance) > 7 ? -7 : 7);
  const day = toIso(Date.parse(first) + shift * DAY_MS).slice(0, 10);
  return [{ first: day, last: day, precision }];
}

/** A week starts on Sunday for some. */
function holds({ first, last, precision }: Period, day: string): boolean {
  const slack = precision === 'week' ? DAY_MS : 0;
  return Date.parse(day) >= Date.parse(first) - slack && day <= last;
}

/** Keeps the hour where the words give it, so that two readings on one day stay in order. */
function withClock(
  given: string,
  { text, passage }: Quote,
  { first, precision }: Period,
): ValidTime | undefined {
  const [, hour, minute] = /T(\d\d):(\d\d)/.exec(given) ?? [];
  if (precision !== 'day' || hour === undefined) return undefined;
  const clock = `(?:0?${Number(hour)}|${Number(hour) % 12 || 12})(?::${minute}${minute === '00' ? '| ?[ap]\\.?m' : ''})`;
  if (!new RegExp(`\\b${clock}`, 'i').test(text)) return undefined;
  const offset = /[+-]\d\d:\d\d$/.exec(passage.episode.at ?? '')?.[0] ?? 'Z';
  return { validAt: `${first}T${hour}:${minute}${offset}`, precision: 'time' };
}

async function foreignPeriods({ passage: { text, episode } }: Quote): Promise<Period[]> {
  const said = episode.at ? parseInstant(episode.at) : undefined;
  if (!said || ENGLISH.test(text)) return [];
  const chrono = await import('chrono-node');
  const reference = { instant: new Date(said.ms), timezone: said.offsetMinutes };
  return LOCALES.flatMap((locale) => chrono[locale].parse(text, reference)).map(({ start }): Period => {
    const [year, month, day] = (['year', 'month', 'day'] as const).map((unit) => start.get(unit) ?? 1) as [
      number,
      number,
      number,
    ];
    const dayAt = (month: number, day: number): string =>
      new Date(Date.UTC(year, month, day)).toISOString().slice(0, 10);
    return start.isCertain('month') && !start.isCertain('day')
      ? { first: dayAt(month - 1, 1), last: dayAt(month, 0), precision: 'month' }
      : { first: dayAt(month - 1, day), last: dayAt(month - 1, day), precision: 'day' };
  });
}
