import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seeded } from '../../test/support/arbitrary-text.js';
import { formatInstant } from '../memory/time.js';
import type { DateOrder } from './schemas.js';
import { inferDateOrder, inTimeZone, needsOrder, readTime } from './times.js';

function iso(written: string | number, order: DateOrder = 'dmy', zone?: string) {
  const time = readTime(written, order);
  return time && formatInstant(inTimeZone(zone)(time));
}

test.each([
  '2026-03-14 21:05',
  '2026/03/14 21:05:00',
  '14.03.2026, 21.05',
  '14.3.26 um 21:05 Uhr',
  '14-03-2026 9:05\u202fp. m.',
  '21:05, 14/03/2026',
  '14/03/2026, 9:05 in the evening',
  '2026年3月14日 午後9:05',
  '2026. 3. 14. 오후 9:05',
  '\u200f١٤/٣/٢٠٢٦، ٩:٠٥ م',
  'March 14th, 2026 at 9:05 PM',
  'Sat, 14 Mar 2026 21:05:00 GMT',
  'Sat Mar 14 2026 21:05:00 GMT+0000 (Coordinated Universal Time)',
  'Sat Mar 14 21:05:00 UTC 2026',
  '14. März 2026 21:05',
  '14-Mar-26 21:05',
  '20260314T210500Z',
  '1773522300',
  1773522300000,
  1773522300000000,
  46095.8784722222,
])('%s is five past nine on the evening of 14 March', (written) => {
  expect(iso(written)).toBe('2026-03-14T21:05:00.000Z');
});

test.each(['', 'yesterday', '30/02/2026', '14/03/2026 25:61', '09:30', 7, 'March 2026', '1.2.3.4'])(
  '%j is not a time',
  (written) => expect(iso(written)).toBeUndefined(),
);

test('an offset is kept, and a zone places the times that have none', () => {
  expect(iso('14/03/2026 00:30 +0900', 'dmy', 'America/Lima')).toBe('2026-03-14T00:30:00.000+09:00');
  expect(iso('3/14/2026 9am EDT', 'mdy')).toBe('2026-03-14T09:00:00.000-04:00');
  expect(iso('2026-07-01 12:00', 'dmy', 'Europe/Berlin')).toBe('2026-07-01T12:00:00.000+02:00');
  expect(iso('2026-01-01T20:00Z', 'dmy', '+05:30')).toBe('2026-01-02T01:30:00.000+05:30');
});

test('a time reads back as each locale writes it', () => {
  const locales: [string, DateOrder][] = [
    ...['en-GB', 'de', 'fr', 'es-MX', 'pt-BR', 'fi', 'ru', 'nl', 'hi', 'ar-EG'].map(
      (each): [string, DateOrder] => [each, 'dmy'],
    ),
    ...['ja', 'ko', 'zh-TW', 'sv', 'hu'].map((each): [string, DateOrder] => [each, 'ymd']),
    ['en-US', 'mdy'],
  ];
  fc.assert(
    fc.property(
      fc.integer({ min: 2e7, max: 3.3e7 }),
      fc.constantFrom(...locales),
      (minutes, [locale, order]) => {
        const date = new Date(minutes * 60_000);
        const written = date.toLocaleString(locale, {
          dateStyle: 'short',
          timeStyle: 'short',
          timeZone: 'UTC',
        });
        expect(iso(written, order), written).toBe(date.toISOString());
      },
    ),
    { ...seeded, numRuns: 400 },
  );
});

async function orderOf(...dates: string[]) {
  async function* dated() {
    for (const [index, at] of dates.entries()) yield { at, where: `line ${index + 1}` };
  }
  return inferDateOrder(dated());
}

test('one telling date settles the order for the whole file', async () => {
  expect(await orderOf('01/02/24', '13/02/24')).toBe('dmy');
  expect(await orderOf('01/02/24', '02/13/24')).toBe('mdy');
  expect(await orderOf('05/05/2024')).toBe('dmy');
});

test('dates that leave the order open, or contradict each other, name the flag', async () => {
  await expect(orderOf('01/01/2024', '01/02/2024')).rejects.toThrow(
    /"01\/02\/2024" \(line 2\).*--date-order dmy/,
  );
  await expect(orderOf('13/02/2024', '02/14/2024')).rejects.toThrow('--date-order');
  await expect(orderOf('24/03/15', '24/03/28', '24/04/02')).rejects.toThrow('--date-order ymd');
});

test('only a date that begins with its day or month needs an order', () => {
  const written = [
    '3/4/26',
    '3. 4. 2026',
    '09:15, 03-04-2026',
    '2026/03/04',
    '2026-03-04T10:00:00.10',
    '2026. 3. 4. 21.05',
  ];
  expect(written.map(needsOrder)).toEqual([true, true, true, false, false, false]);
});
