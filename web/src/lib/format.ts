import type { Episode, Memory } from './types.js';

export const KINDS: Record<Memory['kind'], string> = {
  fact: 'Fact',
  event: 'Event',
  relation: 'Relation',
  preference: 'Preference',
  constraint: 'Constraint',
  decision: 'Decision',
  working_assumption: 'Assumption',
  open_question: 'Open question',
  lesson: 'Lesson',
  rule: 'Rule',
  insight: 'Insight',
  summary: 'Summary',
};

const DAY = new Intl.DateTimeFormat('en-GB', {
  day: 'numeric',
  month: 'short',
  year: 'numeric',
  timeZone: 'UTC',
});
const MONTH = new Intl.DateTimeFormat('en-GB', { month: 'long', year: 'numeric', timeZone: 'UTC' });

/** Formats the speaker's local date. A time carries the speaker's offset, so that date is its first ten characters. */
export function day(time: string): string {
  return DAY.format(new Date(time.slice(0, 10)));
}

export function month(time: string): string {
  return MONTH.format(new Date(time.slice(0, 10)));
}

/** Formats a date to the given precision. */
export function dateAtPrecision(date: string, precision: Memory['precision']): string {
  if (precision === 'year') return date.slice(0, 4);
  if (precision === 'month') return month(date);
  return precision === 'week' ? `week of ${day(date)}` : day(date);
}

/** When a memory began or happened, or else was first said. */
export function dateOf({ validFrom, precision, evidence }: Memory): string | undefined {
  if (validFrom === null) return undefined;
  const began = Date.parse(validFrom);
  // A period starts at the speaker's local midnight, so twelve hours later it is the same date in UTC.
  if (precision && precision !== 'time')
    return dateAtPrecision(new Date(began + 43_200_000).toISOString(), precision);
  return day(evidence.find(({ at }) => at && Date.parse(at) === began)?.at ?? validFrom);
}

export function count(number: number, one: string, many = `${one}s`): string {
  return `${number.toLocaleString('en')} ${number === 1 ? one : many}`;
}

export function countMemories(number: number): string {
  return count(number, 'memory', 'memories');
}

export function quoted(claim: string): string {
  return `“${shortened(claim, 80)}”`;
}

/** Names one memory by its quoted claim, and several by their number. */
export function nameOf(memories: Pick<Memory, 'claim'>[]): string {
  const [only, ...others] = memories;
  return only && others.length === 0 ? quoted(only.claim) : countMemories(memories.length);
}

/** The last moment of a day, in the browser's time zone. */
export function endOfDay(date: string | undefined): Date | undefined {
  return date ? new Date(`${date}T23:59:59.999`) : undefined;
}

export function capitalised(name: string): string {
  return name.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());
}

/** A section's heading and page, or '' if its document has neither. */
export function locationInDocument({ heading, page }: NonNullable<Episode['document']>): string {
  return [heading, page && `page ${page}`].filter(Boolean).join(', ');
}

export function speakerOf({ speaker, role, origin, document }: Episode): string {
  return document?.name ?? speaker ?? (origin === 'import' ? 'Imported text' : capitalised(role));
}

export function shortened(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length
    ? `${characters
        .slice(0, length - 1)
        .join('')
        .trimEnd()}…`
    : text;
}
