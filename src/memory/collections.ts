import type { Page } from './records/memory.js';

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

export function idsOf(items: readonly { id: string }[]): string[] {
  return items.map(({ id }) => id);
}

/** Merges rankings by taking each one's best, then each one's second, and so on. An item keeps its first place. */
export function interleave<Item>(rankings: Item[][]): Item[] {
  const length = Math.max(0, ...rankings.map((items) => items.length));
  const rounds = Array.from({ length }, (_, rank) =>
    rankings.flatMap((items) => items.slice(rank, rank + 1)),
  );
  return [...new Set(rounds.flat())];
}

/** Iterates over the items of every page of a listing. */
export async function* everyItem<Item>(read: (cursor?: string) => Promise<Page<Item>>): AsyncGenerator<Item> {
  let cursor: string | undefined;
  do {
    const page = await read(cursor);
    yield* page.items;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}
