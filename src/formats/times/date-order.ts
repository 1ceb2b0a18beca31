import { SedimentError } from '../../memory/errors.js';
import { type DateOrder, dateOrders } from '../schemas.js';
import { plain, readTime } from './written-time.js';

export interface Dated {
  at: string;
  where: string;
}

const WORDS: Record<DateOrder, string> = { dmy: 'day first', mdy: 'month first', ymd: 'year first' };

/** Whether a time is written like 03/04/26, whose meaning depends on the writer's country. */
export function needsOrder(written: string): boolean {
  if (/^\d{4}/.test(written)) return false;
  return /(?<![\d:.-]|\d{4}\. )\d{1,2} ?([./-]) ?\d{1,2} ?\1 ?\d\d/.test(plain(written.slice(0, 100)));
}

/** The one order that fits a file's dates best. Two that fit equally, and disagree, are an error. */
export async function inferDateOrder(dates: AsyncIterable<Dated>): Promise<DateOrder> {
  const fits = dateOrders.map((order) => ({ order, unreadable: 0, backwards: 0, last: -Infinity }));
  let doubtful: Dated | undefined;
  const witnesses = new Map<DateOrder, Dated>();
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
      witnesses.set(dayFirst === undefined ? 'mdy' : 'dmy', date);
    } else doubtful ??= date;
  }

  const fewest = Math.min(...fits.map((fit) => fit.unreadable));
  const best = fits.filter((fit) => fit.unreadable === fewest);
  // Nearly any date also reads as yy/mm/dd, which few write, so that order must put the file in better sequence.
  const yearFirst = best.find((fit) => fit.order === 'ymd');
  const others = best.filter((fit) => fit !== yearFirst);
  if (yearFirst && others.length === 0) return 'ymd';
  const onlyYearFirstAscends = yearFirst?.backwards === 0 && others.every((fit) => fit.backwards > 0);
  if (doubtful && (others.length === 2 || witnesses.size === 2)) throw ambiguous(doubtful, ['dmy', 'mdy']);
  const [witness] = witnesses.values();
  const order = others[0]?.order ?? 'dmy';
  if (witness && witnesses.size === 2 && others.length === 2) throw ambiguous(witness, ['dmy', 'mdy']);
  if (witness && onlyYearFirstAscends) throw ambiguous(witness, [order, 'ymd']);
  return order;
}

function ambiguous({ at, where }: Dated, orders: DateOrder[]): SedimentError {
  const choices = orders.map((order) => `--date-order ${order} (${WORDS[order]})`).join(' or ');
  return new SedimentError(
    'invalid_input',
    `The file's dates don't settle the order of day and month in "${at}" (${where}). Set ${choices}; in the library, dateOrder.`,
  );
}
