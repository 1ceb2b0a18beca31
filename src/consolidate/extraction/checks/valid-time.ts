import { type DateMention, describeDate, findDates, withoutDates } from '../../../english/dates.js';
import { isEnglish } from '../../../english/language.js';
import type { Draft } from '../../../memory/records/statement.js';
import { DAY_MS, formatInstant, parseInstant, toIso } from '../../../memory/time.js';
import type { ExtractionInput } from '../input.js';
import type { NewFact } from '../reply.js';
import type { Doubt } from './doubts.js';
import { type Evidence, type Quote, sentencesAround } from './evidence.js';
import { quoted, Rejection } from './rejection.js';

type ValidTime = Required<Pick<Draft, 'validAt' | 'precision'>> & Pick<Draft, 'dateEstimated'>;
type Period = Pick<DateMention, 'first' | 'last' | 'precision'>;

/** The result of checking a model's date against the evidence. */
export interface TimeCheck {
  /** Undefined if the model's text is not a date. */
  time?: ValidTime;
  /**
   * `unprompted`: the evidence mentions no time. `suspect`: it seems to give another date. `contradicted`: it certainly
   * does.
   */
  objection?: 'unprompted' | 'suspect' | 'contradicted';
}

/** The languages other than English whose dates can be read. */
const LOCALES = ['de', 'es', 'fr', 'it', 'ja', 'nl', 'pt', 'ru', 'sv', 'uk', 'zh'] as const;

/** The error allowed in a relative date, as a share of its distance from when it was said. "Two weeks ago" may be days out. */
const LEEWAY = 1 / 3;

const NEXT_OR_LAST_WEEKDAY = /^(?:next|last) \w+day$/i;
const COUNTED_FROM_NOW = /\b(?:yesterday|today|tonight|tomorrow|ago|last|next|this)\b/i;
/** Words that place something in time, though code may not know where. */
const PLACES_IN_TIME =
  /\b(?:ago|(?:while|way) back|back in|sometime|since|before|after|earlier|later|previous|following|last|next|when|during|eve|easter|christmas|(?:day|night|week|weekend|month|year)s?)\b/i;
const DAYS_AGO = /(?<!\b(?:second|moment|minute|min|hour|while)s? )\bago\b/i;

/**
 * Checks a model's date against the dates in the evidence and the episode's own. A miscounted date is corrected. One
 * that can be neither confirmed nor refuted is kept as an estimate.
 */
export async function checkTime(given: string, claim: string, evidence: Evidence): Promise<TimeCheck> {
  const [quote] = evidence.stated;
  const { at } = quote.passage.episode;
  const days = daysMeant(given, at);
  const [day] = days;
  if (day === undefined) return {};
  const isMeant = (period: Period): boolean => days.some((meant) => includesDay(period, meant));

  const said = sentencesAround(quote);
  const foreign = await foreignDates(said, at);
  const quotes = [...evidence.stated, ...evidence.context];
  const matched = [
    ...quotes.flatMap(({ text, passage }) => periodsIn(text, passage.episode.at)),
    ...foreign,
    ...quotes.flatMap(({ passage }) => periodsIn(passage.text, passage.episode.at)),
  ].find(isMeant);
  if (matched)
    return {
      time: withClock(given, quote, matched) ?? { validAt: matched.first, precision: matched.precision },
    };

  const precision = given.length === 4 ? 'year' : given.length === 7 ? 'month' : 'day';
  const estimate: ValidTime = { validAt: day, precision, dateEstimated: true };
  const own: ValidTime | undefined =
    at && days.includes(at.slice(0, 10)) ? { validAt: at, precision: 'time' } : undefined;
  if (!isEnglish(said)) {
    if (foreign.length === 0) return { time: own ?? estimate };
    // The language was guessed, so a mismatch is only suspect.
    return {
      time: estimate,
      objection: foreign.some((date) => isNear(date, estimate, at)) ? undefined : 'suspect',
    };
  }

  const dates = findDates(said, at);
  const rest = withoutDates(said, dates);
  const [only, ...more] = dates;
  const isPast = only !== undefined && (!at || only.last < at.slice(0, 10));
  if (own && DAYS_AGO.test(rest)) return { time: estimate, objection: 'suspect' };
  // A message that names only a future date, such as a booking, may report something that was done that day.
  if (own && !isPast) return { time: own };
  if (PLACES_IN_TIME.test(rest) || more.length > 0) return { time: estimate };
  if (!only) return { time: estimate, objection: 'unprompted' };
  if (covers(estimate, only) || (only.vague && isNear(only, estimate, at))) return { time: estimate };
  const claimAgrees = findDates(claim, at).every(({ first }) => includesDay(only, first));
  if (isPast && claimAgrees) return { time: { validAt: only.first, precision: only.precision } };
  // The year may be given in words that code can't read.
  const differsInYear = only.relative && isSameDayOfYear(only.first, day);
  return { time: estimate, objection: only.vague || differsInYear ? 'suspect' : 'contradicted' };
}

/** The date in a quote's sentences, if they have exactly one and it is not in the future. */
function statedTime(quote: Quote): ValidTime | undefined {
  const { at } = quote.passage.episode;
  const [only, ...more] = findDates(sentencesAround(quote), at);
  if (!only || more.length > 0 || (at && only.first > at.slice(0, 10))) return undefined;
  return { validAt: only.first, precision: only.precision };
}

/** The dates in a text of any language. */
export async function datesIn(text: string, said: string | null): Promise<DateMention[]> {
  const found = [...findDates(text, said), ...(await foreignDates(text, said))];
  let covered = 0;
  return found
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ start, end }) => {
      if (start < covered) return false;
      covered = end;
      return true;
    });
}

function isNear({ first }: Period, estimate: ValidTime, said: string | null): boolean {
  const { validAt } = estimate;
  const distance = Math.abs(Date.parse(first) - Date.parse(said?.slice(0, 10) ?? first));
  // The same day in another year counts as near, since the words may give no year.
  return (
    isSameDayOfYear(first, validAt) ||
    covers(estimate, { first }) ||
    Math.abs(Date.parse(first) - Date.parse(validAt)) <= distance * LEEWAY
  );
}

function isSameDayOfYear(a: string, b: string): boolean {
  return a.slice(5) === b.slice(5);
}

/** A year or a month that holds the stated day is less exact, but not wrong. */
function covers({ validAt, precision }: ValidTime, { first }: Pick<Period, 'first'>): boolean {
  return precision !== 'day' && first.startsWith(validAt.slice(0, precision === 'year' ? 4 : 7));
}

/** Writes the date after a phrase such as "next Friday", which would be meaningless when the claim is read later. */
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

/** Whether a period includes a day. A week also includes the Sunday before it, since some people start the week then. */
function includesDay({ first, last, precision }: Period, day: string): boolean {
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

async function foreignDates(text: string, at: string | null): Promise<DateMention[]> {
  const said = at ? parseInstant(at) : undefined;
  if (!said || isEnglish(text)) return [];
  const chrono = await import('chrono-node');
  const reference = { instant: new Date(said.ms), timezone: said.offsetMinutes };
  const dayAt = (year: number, month: number, day: number): string =>
    new Date(Date.UTC(year, month, day)).toISOString().slice(0, 10);
  // Every locale is tried, so very short matches are dropped: they are usually another language's word, taken for an
  // abbreviation.
  return LOCALES.flatMap((locale) => chrono[locale].parse(text, reference))
    .filter(({ text: words }) => !/^[\p{Script=Latin}\p{Script=Cyrillic}]{1,3}\W*$/u.test(words.trim()))
    .filter(({ start }) =>
      (['year', 'month', 'day', 'weekday'] as const).some((unit) => start.isCertain(unit)),
    )
    .map(({ start: date, index, text: words }) => {
      const [year = 1, month = 1, day = 1] = (['year', 'month', 'day'] as const).map(
        (unit) => date.get(unit) ?? 1,
      );
      const place = { start: index, end: index + words.length, relative: !/\d/.test(words), vague: false };
      return date.isCertain('month') && !date.isCertain('day')
        ? { ...place, first: dayAt(year, month - 1, 1), last: dayAt(year, month, 0), precision: 'month' }
        : {
            ...place,
            first: dayAt(year, month - 1, day),
            last: dayAt(year, month - 1, day),
            precision: 'day',
          };
    });
}

const PAST_TENSE = /^(?!.*\b(?:is|are|has|have)\b).*\b(?:was|were|[a-z]{3,}ed)\b/s;
const VITAL_SIGN = /^(?:(?:body_)?(?:weight|temperature)|blood_(?:pressure|sugar)|heart_rate)$/;

interface Dated extends Pick<TimeCheck, 'time'> {
  doubt?: Doubt;
}

/** When something happened or was measured. With no time, it is a plain fact, unless its predicate needs one. */
export async function timeOfEvent(
  { registry }: ExtractionInput,
  fact: Pick<NewFact, 'valid_at' | 'content' | 'kind' | 'predicate'>,
  evidence: Evidence,
): Promise<Dated> {
  const { valid_at: given, content, kind, predicate } = fact;
  const [quote] = evidence.stated;
  const registered = registry(predicate);
  if (given !== undefined) {
    const { time, objection } = await checkTime(given, content, evidence);
    if (objection === 'contradicted')
      throw new Rejection(`valid_at: ${quoted(given)} is not the date that the words give`);
    if (objection === 'suspect')
      return { time, doubt: { reason: 'Its evidence seems to give another date.', unanswered: 'hold' } };
    if (time) return { time };
  }

  // A figure that is told in the past tense is a measurement, whatever the reply calls it.
  const isMeasured =
    !registered &&
    (kind ?? 'fact') === 'fact' &&
    /\d/.test(withoutDates(content, findDates(content, quote.passage.episode.at))) &&
    (PAST_TENSE.test(content) || VITAL_SIGN.test(predicate));
  const time = registered?.temporal || kind === 'event' || isMeasured ? statedTime(quote) : undefined;
  if (!time && registered?.temporal)
    throw new Rejection('valid_at: a temporal fact needs one, as an ISO date');
  return { time };
}

/**
 * The time since which a value holds. A doubtful date is dropped, since it could order the value before the one it
 * replaces.
 */
export async function timeOfAttribute(
  given: string | undefined,
  claim: string,
  evidence: Evidence,
): Promise<Dated> {
  const { time, objection } = given === undefined ? {} : await checkTime(given, claim, evidence);
  return objection ? {} : { time };
}
