/** The items that a comma-separated list names, in its order. */
export function choose<Item>(items: Record<string, Item>, list: string): Item[] {
  return list.split(',').map((name) => {
    if (Object.hasOwn(items, name)) return items[name] as Item;
    throw new Error(`"${name}" is not one of ${Object.keys(items).join(', ')}.`);
  });
}
