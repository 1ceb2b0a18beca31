import { nameKey } from '../../memory/records/statement.js';
import { toMs } from '../../memory/time.js';
import type { Item } from '../operations.js';
import { compareFrames } from './comparing/compare-frames.js';
import { type Comparison, FINDINGS } from './comparing/comparison.js';
import { inferChange } from './comparing/infer-change.js';
import { type Alike, likeness } from './comparing/likeness.js';
import type { LocalOperation } from './local-operation.js';
import { CORRECTION_TAG } from './meaning/describe.js';
import { frameOf } from './meaning/frame.js';

/** "Sorry, I meant" refers to what was said this recently. */
const CORRECTION_WINDOW_MS = 15 * 60_000;

const CONFIDENCE = { duplicate: 0.9, supersedes: 0.85, consistent: 0.8, contradicts: 0.6 };

export const reconcile: LocalOperation<'reconcile'> = async (input, tools) => {
  const gap = (toMs(input.b.date) ?? Number.NaN) - (toMs(input.a.date) ?? Number.NaN);
  const [earlier, later] = gap < 0 ? [input.b, input.a] : [input.a, input.b];
  const { verdict, why } = await compare(earlier, later, Math.abs(gap), likeness(tools));

  const weaker = weakerOf(earlier, later, verdict);
  return { verdict, resolution: why, weaker_id: weaker?.id ?? null, confidence: CONFIDENCE[verdict] };
};

/** The outdated one, or of two that say the same, the one that says less. */
function weakerOf(earlier: Item, later: Item, verdict: Comparison['verdict']): Item | undefined {
  if (verdict === 'duplicate') return later.text.length > earlier.text.length ? earlier : later;
  return verdict === 'supersedes' ? earlier : undefined;
}

async function compare(earlier: Item, later: Item, gapMs: number, alike: Alike): Promise<Comparison> {
  if (nameKey(earlier.text) === nameKey(later.text)) return FINDINGS.sameWords;
  const speakers = [earlier, later].flatMap(({ speaker }) => speaker ?? []);
  const [a, b] = [frameOf(earlier.text, speakers), frameOf(later.text, speakers)];
  const changed = b.changed || later.statement?.marksChange === true;
  const corrects =
    later.statement?.tags?.includes(CORRECTION_TAG) === true && !(gapMs > CORRECTION_WINDOW_MS);
  return (
    compareFrames(a, b, { changed, corrects }) ??
    (changed ? await inferChange(a, b, alike) : undefined) ??
    FINDINGS.otherAttribute
  );
}
