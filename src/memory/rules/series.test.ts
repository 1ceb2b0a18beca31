import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seeded } from '../../../test/support/arbitrary-text.js';
import { DAY_MS } from '../time.js';
import { standingOf } from './series.js';

const moment = (saidDay, validDay = null, rest = {}) => ({
  saidAt: saidDay === null ? null : saidDay * DAY_MS,
  validStart: validDay === null ? null : validDay * DAY_MS,
  validEnd: validDay === null ? null : (validDay + 1) * DAY_MS - 1,
  timeStated: true,
  recordedAt: 5_000 * DAY_MS,
  storedAt: 5_000 * DAY_MS,
  conversation: `chat-${saidDay}`,
  position: 0,
  episodeId: `e${saidDay}`,
  spanStart: 0,
  ...rest,
});

function current(momentsById, { now = 5_000, asOf } = {}) {
  const values = Object.entries(momentsById).map(([id, moments]) => ({ id, moments }));
  const view = { now: now * DAY_MS, asOf: asOf && asOf * DAY_MS };
  return values
    .filter((value) => {
      const { held, supersededBy } = standingOf(
        value,
        values.filter((other) => other !== value),
        view,
      );
      return held && supersededBy === null;
    })
    .map(({ id }) => id);
}

describe('a series', () => {
  it('lets recent news overrule a statement that came after the event', () => {
    expect(current({ old: [moment(100)], moved: [moment(102, 95)] })).toEqual(['moved']);
  });

  it('takes a distant date for history', () => {
    expect(current({ home: [moment(1_000)], moved: [moment(1_002, 95)] })).toEqual(['home']);
  });

  it('holds an announced value back until its date', () => {
    const values = { old: [moment(100)], next: [moment(110, 130)] };
    expect(current(values, { now: 120 })).toContain('old');
    expect(current(values, { now: 131 })).toEqual(['next']);
  });

  it('keeps both when neither has a time', () => {
    expect(
      current({
        a: [moment(null, null, { conversation: 'a' })],
        b: [moment(null, null, { conversation: 'b' })],
      }),
    ).toEqual(['a', 'b']);
  });

  it('has exactly the last value said current, at any time', () => {
    const sayings = fc.uniqueArray(
      fc.record({ id: fc.constantFrom('a', 'b', 'c'), day: fc.integer({ min: 1, max: 999 }) }),
      { selector: ({ day }) => day, minLength: 1 },
    );
    fc.assert(
      fc.property(sayings, fc.integer({ min: 1, max: 999 }), (said, asOf) => {
        const values = {};
        for (const { id, day } of said) values[id] = [...(values[id] ?? []), moment(day)];
        const last = said
          .filter(({ day }) => day <= asOf)
          .sort((x, y) => x.day - y.day)
          .at(-1);
        expect(current(values, { asOf })).toEqual(last ? [last.id] : []);
      }),
      seeded,
    );
  });
});
