import type { DateMention } from './find-dates.js';

const LEADS_TO_DATE = /,?(?: as \w+ed)?(?: (?:on|in|during|around|as of|of|by))?(?: the)? $/i;

/** "Where did I live in March?" becomes "Where did I live?". */
export function withoutDates(text: string, dates: DateMention[]): string {
  return dates.reduceRight(
    (rest, { start, end }) => rest.slice(0, start).replace(LEADS_TO_DATE, '') + rest.slice(end),
    text,
  );
}
