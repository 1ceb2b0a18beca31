import type { SubjectMemory } from 'sediment-memory/client';

/** The whole name for what was typed: its own, or else that of the most mentioned entity whose name holds it. */
export async function completeName(memory: SubjectMemory, typed = ''): Promise<string | undefined> {
  const search = typed.trim();
  if (!search) return undefined;
  const { items } = await memory.entities({ search });
  const isExact = (name: string) => name.toLowerCase() === search.toLowerCase();
  return (items.find(({ name, aliases }) => [name, ...aliases].some(isExact)) ?? items[0])?.name ?? search;
}
