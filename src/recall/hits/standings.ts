import type { Binding } from '../../ledger/binding.js';
import { loadMemories, type View } from '../../ledger/records/read-memories.js';
import { withoutShadowed } from '../../ledger/records/shadowing.js';
import type { Memory } from '../../memory/records/memory.js';

/** A value seldom has more successors than this, and a longer chain is reached by its own match. */
const LONGEST_CHAIN = 8;

/** Some memories as they stand for one reader at one time, with the values that replaced them. */
export class Standings {
  readonly #memories: Map<string, Memory>;
  readonly #holding: Set<string>;

  private constructor(memories: Map<string, Memory>, holding: Memory[]) {
    this.#memories = memories;
    this.#holding = new Set(holding.map(({ id }) => id));
  }

  static async load(binding: Binding, ids: string[], view: View): Promise<Standings> {
    const memories = new Map<string, Memory>();
    let wanted = [...new Set(ids)];
    for (let step = 0; step < LONGEST_CHAIN && wanted.length > 0; step++) {
      const loaded = await loadMemories(binding, wanted, view);
      for (const memory of loaded) memories.set(memory.id, memory);
      const related = loaded.flatMap(({ supersededBy, disputedWith }) => supersededBy ?? disputedWith);
      wanted = [...new Set(related)].filter((id) => !memories.has(id));
    }
    const current = [...memories.values()].filter((memory) => memory.current);
    return new Standings(memories, await withoutShadowed(binding, current, view));
  }

  get(id: string): Memory | undefined {
    return this.#memories.get(id);
  }

  /** Current, and not shadowed by a value of the reader's own scope. */
  holds({ id }: Memory): boolean {
    return this.#holding.has(id);
  }

  /** Whether what an episode says of this memory still holds. A correction leaves the old words behind. */
  upholds(memory: Memory, episodeId: string): boolean {
    return this.holds(memory) && memory.evidence.some((evidence) => evidence.episodeId === episodeId);
  }

  /** The memory itself if it holds, or else the value that holds in its place. */
  present(memory: Memory): Memory | undefined {
    let value: Memory | undefined = memory;
    for (let step = 0; value && !this.holds(value); step++) {
      value = step < LONGEST_CHAIN ? this.get(value.supersededBy ?? '') : undefined;
    }
    return value;
  }
}
