import type { SubjectMemory } from 'sediment-memory/client';

/** Completes a typed name: an exact match of a name or alias, or else the most mentioned entity that contains it. */
export async function completeName(memory: SubjectMemory, typed = ''): Promise<string | undefined> {
  const search = typed.trim();
  if (!search) return undefined;
  const { items } = await memory.entities({ search });
  const isExact = (name: string) => name.toLowerCase() === search.toLowerCase();
  return (items.find(({ name, aliases }) => [name, ...aliases].some(isExact)) ?? items[0])?.name ?? search;
}
