import { type DateMention, findDates } from '../../english/dates.js';
import type { Item } from '../operations.js';
import type { LocalOperation } from './local-operation.js';
import { toClaim } from './wording.js';

function dateOf({ text }: Item, today: string): DateMention | undefined {
  return toClaim(text, { name: '', at: today }).began ?? findDates(text, today, 'future')[0];
}

/** Dates an event, and orders it among the known ones. Events whose days overlap are left unordered. */
export const temporal: LocalOperation<'temporal'> = async ({ today, event, known }) => {
  const given = event.date?.slice(0, 10);
  const date =
    dateOf(event, today) ?? (given ? ({ first: given, last: given, precision: 'day' } as const) : undefined);
  if (!date) return { event_date: null, precision: null, links: [] };

  const links = known.flatMap((other) => {
    const day = other.date?.slice(0, 10);
    const then = day ? { first: day, last: day } : dateOf(other, today);
    if (!then || (date.first <= then.last && then.first <= date.last)) return [];
    return [{ type: date.last < then.first ? 'happens_before' : 'happens_after', target: other.id } as const];
  });
  return { event_date: date.first, precision: date.precision, links };
};
