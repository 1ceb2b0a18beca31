import { DAY_MS } from '../../memory/time.js';
import type { Precision } from '../../memory/vocabulary.js';
import { MONTHS } from './words.js';

interface Described {
  /** An ISO date, or a time that starts with one. */
  first: string;
  last?: string;
  precision: Precision;
  vague?: boolean;
}

function spell(iso: string, precision: Precision): string {
  const [year, month, date] = iso.slice(0, 10).split('-').map(Number);
  if (precision === 'year') return `${year}`;
  return `${precision === 'month' ? '' : `${date} `}${MONTHS[(month ?? 1) - 1]} ${year}`;
}

/** A date in words, no more exact than it is known: "9 March 2022", "the week of 7 March 2022", "2021". */
export function describeDate({ first, last, precision }: Described): string {
  const from = spell(first, precision);
  const days = last ? (Date.parse(last) - Date.parse(first)) / DAY_MS + 1 : 7;
  if (precision === 'week' && days <= 7) return `the ${days === 2 ? 'weekend' : 'week'} of ${from}`;
  const to = spell(last ?? first, precision);
  return from === to ? from : `${from} to ${to}`;
}

/** The same as an adverbial, to stand in a sentence where "yesterday" or "last year" stood. */
export function describeWhen(date: Described): string {
  const words = describeDate(date);
  if (words.includes(' to ')) return `between ${words.replace(' to ', ' and ')}`;
  if (date.vague) return `around ${words}`;
  const onDay = date.precision === 'day' || date.precision === 'time' || words.startsWith('the weekend');
  return `${onDay ? 'on' : 'in'} ${words}`;
}
