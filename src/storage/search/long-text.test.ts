import { expect, it, onTestFinished, vi } from 'vitest';
import { testSubject } from '../../../test/support/stores.js';
import { analyseMemory } from './entry.js';
import { pairTerms, topicTerms, wordsOf } from './words.js';

const logOf = (lines) =>
  Array.from({ length: lines }, (_, line) => `src/job${line % 97}.ts 杭州 café didn’t send ${line}`).join(
    '\n',
  );

it('counts the same terms in slices as in the whole text', () => {
  const claim = logOf(3_000);
  const whole = new Map();
  for (const term of [...wordsOf(claim).map(({ term }) => term), ...pairTerms(topicTerms(claim))])
    whole.set(term, (whole.get(term) ?? 0) + 1);
  expect(analyseMemory({ id: 'm', scope: 'global', claim }).terms).toEqual(whole);
});

it('lets the event loop turn while it indexes a long message', async () => {
  const { memory } = await testSubject();
  // By this clock every step outlasts a slice, whatever the machine's speed.
  let now = performance.now();
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 100));
  onTestFinished(() => clock.mockRestore());

  let turns = 0;
  let ticker = setImmediate(function tick() {
    turns++;
    ticker = setImmediate(tick);
  });
  await memory.add(logOf(20_000)).finally(() => clearImmediate(ticker));
  // It has about a hundred slices, and the call a dozen statements.
  expect(turns).toBeGreaterThan(60);
});
