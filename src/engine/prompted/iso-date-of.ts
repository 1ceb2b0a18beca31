import { parseInstant } from '../../memory/time.js';

/** A model's date if it is a real one. A bare year or month becomes its first day. */
export function isoDateOf(text: string | null): string | null {
  const date = text && /^\d{4}(-\d{2})?$/.test(text) ? `${text}-01-01`.slice(0, 10) : text;
  return date && parseInstant(date) ? date : null;
}
