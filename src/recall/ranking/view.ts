import type { Entry } from '../../storage/search/entry.js';
import { NONE, type Shelf } from '../../storage/search/shelf.js';

/** A shelf, and which of its entries a search may see. Statistics come from those alone. */
export interface View {
  shelf: Shelf;
  visible: Uint8Array;
  count: number;
  meanLength: number;
}

/** The entries in some scopes, or in any, that pass a test. Most searches see all, and visit none to find that out. */
export function viewOf(shelf: Shelf, scopes: string[] | undefined, passes?: (entry: Entry) => boolean): View {
  const visible = new Uint8Array(shelf.entries.length);
  const inScope = (scope: string): boolean => scopes?.includes(scope) ?? true;
  if (!passes && [...shelf.scopes].every(inScope)) {
    return {
      shelf,
      visible: visible.fill(1),
      count: visible.length,
      meanLength: shelf.words / visible.length || 1,
    };
  }

  let count = 0;
  let words = 0;
  for (let index = 0; index < visible.length; index++) {
    const entry = shelf.entries[index] as Entry;
    if (!inScope(entry.scope) || (passes && !passes(entry))) continue;
    visible[index] = 1;
    count += 1;
    words += entry.length;
  }
  return { shelf, visible, count, meanLength: words / count || 1 };
}

export function entryAt({ shelf }: View, index: number): Entry {
  return shelf.entries[index] as Entry;
}

/** The turn that is `steps` after an entry, or before it if negative. NONE if the search can't see that far. */
export function turnFrom({ shelf, visible }: View, index: number, steps: number): number {
  const links = steps < 0 ? shelf.previous : shelf.next;
  let turn = index;
  for (let left = Math.abs(steps); left > 0; left--) {
    turn = links[turn] as number;
    if (turn === NONE || !visible[turn]) return NONE;
  }
  return turn;
}
