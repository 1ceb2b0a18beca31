import { formatInstant } from '../../memory/time.js';
import type { Format } from '../readers/format.js';
import type { ImportOptions } from '../schemas.js';
import type { TextFile } from '../text/text-file.js';
import { type Dated, inferDateOrder, needsOrder } from '../times/date-order.js';
import { inTimeZone } from '../times/time-zone.js';
import { readTime } from '../times/written-time.js';

export interface SaidTime {
  iso: string;
  /** The same however the time is spelled, and whichever zone the import assumes. */
  key: number;
}

/** Reads one file's times. The first date that depends on the order of day and month starts a survey of all. */
export function timeReader(
  format: Format,
  file: TextFile,
  options: ImportOptions,
): (written: string | number) => Promise<SaidTime | undefined> {
  const place = inTimeZone(options.timeZone);
  let order = options.dateOrder;

  async function* orderedDates(): AsyncGenerator<Dated> {
    for await (const item of format.read(file, options)) {
      if (item.type !== 'entry' && item.type !== 'skip') continue;
      const { at, where = '' } = item;
      if (typeof at === 'string' && needsOrder(at)) yield { at, where };
    }
  }

  return async (written) => {
    if (typeof written === 'string' && !order && needsOrder(written))
      order = await inferDateOrder(orderedDates());
    const time = readTime(written, order ?? 'dmy');
    return time && { iso: formatInstant(place(time)), key: time.wallMs - (time.offsetMinutes ?? 0) * 60_000 };
  };
}
