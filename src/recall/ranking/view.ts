import type { Entry } from '../../storage/search/entry.js';
import { ScoreArrays } from '../../storage/search/score-arrays.js';
import { NONE, type Segment } from '../../storage/search/segment.js';

/** A segment, and which of its entries a search may see. Statistics come from those alone. */
export interface View {
  segment: Segment;
  visible: Uint8Array;
  count: number;
  meanLength: number;
  /** Where the search gets its arrays of scores. */
  arrays: ScoreArrays;
}

/** The entries in some scopes, or in any, that pass a test. Most searches see all, and visit none to find that out. */
export function viewOf(
  segment: Segment,
  scopes: string[] | undefined,
  passes?: (entry: Entry) => boolean,
  arrays: ScoreArrays = new ScoreArrays(),
): View {
  const { live } = segment;
  const inScope = (scope: string): boolean => scopes?.includes(scope) ?? true;
  if (!passes && [...segment.scopes.keys()].every(inScope))
    return {
      segment,
      visible: live,
      count: segment.count,
      meanLength: segment.words / segment.count || 1,
      arrays,
    };

  const visible = arrays.bytes(live.length);
  let count = 0;
  let words = 0;
  for (let index = 0; index < visible.length; index++) {
    const entry = segment.entries[index] as Entry;
    if (!live[index] || !inScope(entry.scope) || (passes && !passes(entry))) continue;
    visible[index] = 1;
    count += 1;
    words += entry.length;
  }
  return { segment, visible, count, meanLength: words / count || 1, arrays };
}

export function entryAt({ segment }: View, index: number): Entry {
  return segment.entries[index] as Entry;
}

/** The turn that is `steps` after an entry, or before it if negative. NONE if the search can't see that far. */
export function turnFrom({ segment, visible }: View, index: number, steps: number): number {
  const links = steps < 0 ? segment.order.previous : segment.order.next;
  let turn = index;
  for (let left = Math.abs(steps); left > 0; left--) {
    turn = links[turn] as number;
    if (turn === NONE || !visible[turn]) return NONE;
  }
  return turn;
}
