import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seeded } from '../../test/support/arbitrary-text.js';
import { formatInstant, parseInstant } from './time.js';

describe('parseInstant', () => {
  it('reads back what formatInstant wrote, offset and all', () => {
    const instant = fc.record({
      ms: fc.integer({ min: 0, max: 4e12 }),
      offsetMinutes: fc.integer({ min: -720, max: 840 }),
    });
    fc.assert(
      fc.property(instant, (written) => {
        expect(parseInstant(formatInstant(written))).toEqual(written);
      }),
      seeded,
    );
  });

  it('takes a time without an offset for UTC', () => {
    expect(parseInstant('2026-03-14 09:30')).toEqual({ ms: Date.UTC(2026, 2, 14, 9, 30), offsetMinutes: 0 });
  });

  it.each([
    '2026-02-30',
    '2026-13-01',
    '2026-03-14T25:00',
    '2026-03-14T09:00+19:00',
    '14/03/2026',
    'yesterday',
    '',
  ])('refuses %j', (text) => {
    expect(parseInstant(text)).toBeUndefined();
  });
});
