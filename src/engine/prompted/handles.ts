import { estimateTokens } from '../../memory/text/tokens.js';
import { headOf, packByTokens } from '../../models/language/fit-text.js';
import type { Item } from '../operations.js';

/** For a handle, a speaker and a date. */
const ROW_OVERHEAD_TOKENS = 12;

export interface Handles {
  /** The items under the handles that the model sees. */
  shown: Item[];
  /** The caller's item behind a handle, if the model was shown that handle. */
  find(handle: string): Item | undefined;
}

/** Models see `f1`, `f2` and so on. Ids that have that form already are kept. */
export function withHandles(items: Item[]): Handles {
  const keep = items.every(({ id }) => /^f\d+$/.test(id));
  const byHandle = new Map(items.map((item, index) => [keep ? item.id : `f${index + 1}`, item]));
  return {
    shown: [...byHandle].map(([id, item]) => ({ ...item, id })),
    find: (handle) => byHandle.get(handle.toLowerCase().replace(/^\[|\]$/g, '')),
  };
}

/** Groups that each fit one call. An item that is too long for a call of its own is shortened. */
export function fittingGroups(items: Item[], tokens: number): Item[][] {
  return packByTokens(
    items.map((item) => ({ ...item, text: headOf(item.text, tokens - ROW_OVERHEAD_TOKENS) })),
    tokens,
    ({ text }) => estimateTokens(text) + ROW_OVERHEAD_TOKENS,
  );
}
