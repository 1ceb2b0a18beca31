import { CONTRASTS } from '../../../english/vocabulary/concepts.js';
import { areComparable } from '../meaning/measures.js';
import type { Slot } from '../meaning/slots/slot.js';
import { inCommon, nested, same, without } from '../meaning/term-sets.js';
import { conceptsOf } from '../meaning/terms.js';

type Match = 'sure' | 'unsure' | undefined;

const CONTRASTING = conceptsOf(CONTRASTS);

/** "The rent" and "the monthly rent" are one attribute. */
export const PERIOD_TERMS = conceptsOf(['day night week month year hour']);

/** How surely an earlier and a later slot are the same attribute. The terms for their `holders` don't count. */
export function matchTopics(a: Slot, b: Slot, holders: string[], changed: boolean): Match {
  if (!mayCompete(a, b) || (a.personal && b.personal && a.attribute !== b.attribute)) return undefined;
  const [first, second] = [without(a.topic, holders), without(b.topic, holders)];
  if (same(first, second)) {
    const isLoose = a.exact && b.exact && first.length === 0 && Boolean(a.category) !== Boolean(b.category);
    return isLoose ? 'unsure' : 'sure';
  }
  if (!nested(first, second) || first.length === 0 || second.length === 0) return undefined;

  // One topic is a part of the other. People shorten what they have mentioned before.
  const isShortened = second.length <= first.length;
  if (a.personal && b.personal) return changed && isShortened ? 'sure' : undefined;
  const extra = isShortened ? extraTerms(first, second, [a, b]) : extraTerms(second, first, [a, b]);
  if (extra.length === 0) return 'sure';
  if (inCommon(extra, CONTRASTING).length > 0 && !(changed && isShortened)) return undefined;

  const sameHead = Boolean(a.head) && a.head === b.head;
  const sameCategory = a.category !== undefined && a.category === b.category;
  if (!sameCategory && (a.exact || b.exact || (a.type === 'name' && !sameHead))) return undefined;
  if (changed) return 'sure';
  if (!isShortened || a.takes !== 'one') return undefined;
  return sameHead ? 'sure' : 'unsure';
}

/** Whether two values are of one sort. */
export function mayCompete(a: Pick<Slot, 'type' | 'category'>, b: Pick<Slot, 'type' | 'category'>): boolean {
  return areComparable(a.type, b.type) && !(a.category && b.category && a.category !== b.category);
}

function extraTerms(longer: string[], shorter: string[], slots: Slot[]): string[] {
  const spare = shorter.length > 1 ? slots.flatMap((one) => one.spare ?? []) : [];
  return without(longer, [...shorter, ...PERIOD_TERMS, ...spare]);
}
