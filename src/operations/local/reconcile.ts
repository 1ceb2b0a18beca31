import { nameKey } from '../../memory/statement.js';
import { toMs } from '../../memory/time.js';
import type { Item } from '../operations.js';
import type { LocalOperation } from './local-operation.js';
import { type Comparison, compareFrames } from './meaning/compare.js';
import { CORRECTION_TAG } from './meaning/describe.js';
import { frameOf } from './meaning/frame.js';

/** "Sorry, I meant" refers to what was said this recently. */
const CORRECTION_WINDOW_MS = 15 * 60_000;

const CONFIDENCE = { duplicate: 0.9, supersedes: 0.85, consistent: 0.8, contradicts: 0.6 };

export const reconcile: LocalOperation<'reconcile'> = async (input) => {
  const gap = (toMs(input.b.date) ?? Number.NaN) - (toMs(input.a.date) ?? Number.NaN);
  const [earlier, later] = gap < 0 ? [input.b, input.a] : [input.a, input.b];
  const speakers = [earlier, later].flatMap(({ speaker }) => speaker ?? []);
  const [a, b] = [frameOf(earlier.text, speakers), frameOf(later.text, speakers)];
  const telling = {
    changed: b.changed || later.statement?.marksChange === true,
    corrects:
      (later.statement?.tags?.includes(CORRECTION_TAG) ?? false) && !(Math.abs(gap) > CORRECTION_WINDOW_MS),
  };

  const { verdict, why } = compareStructure(earlier, later) ??
    compareFrames(a, b, telling) ?? { verdict: 'consistent', why: 'They are about different attributes.' };
  const weaker =
    verdict === 'supersedes' || (verdict === 'duplicate' && b.terms.length > a.terms.length)
      ? earlier
      : later;
  const decides = verdict === 'supersedes' || verdict === 'duplicate';
  return { verdict, resolution: why, weaker_id: decides ? weaker.id : null, confidence: CONFIDENCE[verdict] };
};

function compareStructure(earlier: Item, later: Item): Comparison | undefined {
  if (nameKey(earlier.text) === nameKey(later.text))
    return { verdict: 'duplicate', why: 'They say the same.' };
  return undefined;
}
