import { nameKey } from '../../memory/statement.js';
import { toMs } from '../../memory/time.js';
import type { Item } from '../operations.js';
import type { LocalOperation } from './local-operation.js';
import { type Comparison, compareFrames } from './meaning/compare.js';
import { CORRECTION_TAG } from './meaning/describe.js';
import { frameOf } from './meaning/frame.js';
import { type Alike, inferChange } from './meaning/inference.js';
import { likeness } from './meaning/likeness.js';

/** "Sorry, I meant" refers to what was said this recently. */
const CORRECTION_WINDOW_MS = 15 * 60_000;

const CONFIDENCE = { duplicate: 0.9, supersedes: 0.85, consistent: 0.8, contradicts: 0.6 };

export const reconcile: LocalOperation<'reconcile'> = async (input, { encoders, signal }) => {
  const gap = (toMs(input.b.date) ?? Number.NaN) - (toMs(input.a.date) ?? Number.NaN);
  const [earlier, later] = gap < 0 ? [input.b, input.a] : [input.a, input.b];
  const { verdict, why } = await compare(earlier, later, Math.abs(gap), likeness(encoders, signal));

  const isOutdone = verdict === 'supersedes' || later.text.length > earlier.text.length;
  const decides = verdict === 'supersedes' || verdict === 'duplicate';
  const weaker = isOutdone ? earlier : later;
  return { verdict, resolution: why, weaker_id: decides ? weaker.id : null, confidence: CONFIDENCE[verdict] };
};

async function compare(earlier: Item, later: Item, gapMs: number, alike: Alike): Promise<Comparison> {
  if (nameKey(earlier.text) === nameKey(later.text))
    return { verdict: 'duplicate', why: 'They say the same.' };
  const speakers = [earlier, later].flatMap(({ speaker }) => speaker ?? []);
  const [a, b] = [frameOf(earlier.text, speakers), frameOf(later.text, speakers)];
  const changed = b.changed || later.statement?.marksChange === true;
  const corrects =
    later.statement?.tags?.includes(CORRECTION_TAG) === true && !(gapMs > CORRECTION_WINDOW_MS);
  return (
    compareFrames(a, b, { changed, corrects }) ??
    (changed ? await inferChange(a, b, alike) : undefined) ?? {
      verdict: 'consistent',
      why: 'They are about different attributes.',
    }
  );
}
