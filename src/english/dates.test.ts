import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { describeWhen, findDates } from './dates.js';

const wednesday = '2025-06-11T10:00:00Z';

describe('findDates', () => {
  it.each([
    ['it broke yesterday', 'on 10 June 2025'],
    ['the day before yesterday', 'on 9 June 2025'],
    ['we met last Friday', 'on 6 June 2025'],
    ['last Wednesday', 'on 4 June 2025'],
    ['Tuesday of last week', 'on 3 June 2025'],
    ['last week', 'in the week of 2 June 2025'],
    ['over the weekend', 'on the weekend of 7 June 2025'],
    ['three days before Monday', 'on 6 June 2025'],
    ['the 15th of last month', 'on 15 May 2025'],
    ['on Tue 3rd', 'on 3 June 2025'],
    ['two weeks ago', 'on 28 May 2025'],
    ['a few months back', 'around March 2025'],
    ['back in November', 'in November 2024'],
    ['last summer', 'between June 2024 and August 2024'],
    ['since 2019', 'in 2019'],
    ['on the 3rd of March, 2021', 'on 3 March 2021'],
    ['25/12/2020', 'on 25 December 2020'],
    ['last Thanksgiving', 'on 28 November 2024'],
  ])('reads "%s"', (text, expected) => {
    expect(findDates(text, wednesday).map(describeWhen)).toEqual([expected]);
  });

  it("uses the speaker's calendar, not that of UTC", () => {
    expect(findDates('yesterday', '2022-03-10T00:30+09:00')[0]?.first).toBe('2022-03-09');
  });

  it('looks forward for a plan and back for a report', () => {
    expect(findDates('on Monday', wednesday, 'future')[0]?.first).toBe('2025-06-16');
    expect(findDates('on Monday', wednesday, 'past')[0]?.first).toBe('2025-06-09');
  });

  it('leaves a relative time unknown when the time of saying is unknown', () => {
    expect(findDates('yesterday, or on 4 May 2020').map(({ first }) => first)).toEqual(['2020-05-04']);
  });

  it.each([
    'every Friday',
    'on Tuesdays',
    'port 2020',
    'this may be wrong',
    'logs/2024-01-05/a',
    '30 February 2021',
  ])('finds no date in "%s"', (text) => expect(findDates(text, wednesday)).toEqual([]));

  it('gives ordered, separate spans and real periods for any mixture of time words', () => {
    const word = fc.constantFrom(
      ...'last next in the 31 2020 may feb week ago 999 decades friday of , -'.split(' '),
    );
    const property = fc.property(fc.array(word, { maxLength: 12 }), (words) => {
      let end = 0;
      for (const mention of findDates(words.join(' '), wednesday)) {
        expect(mention.start).toBeGreaterThanOrEqual(end);
        expect(Date.parse(mention.first)).toBeLessThanOrEqual(Date.parse(mention.last));
        end = mention.end;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
