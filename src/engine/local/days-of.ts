import { findDates } from '../../english/dates.js';
import type { Item } from '../operations.js';

/** An item's own day, or else the first and last day of each date in its text. */
export function daysOf({ text, date }: Item): string[] {
  return date ? [date.slice(0, 10)] : findDates(text).flatMap(({ first, last }) => [first, last]);
}
