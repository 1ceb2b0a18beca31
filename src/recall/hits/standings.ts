import type { Binding } from '../../ledger/binding.js';
import { loadMemories, type View, withoutShadowed } from '../../ledger/memories.js';
import type { Memory } from '../../memory/records/memory.js';
import { DAY_MS } from '../../memory/time.js';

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

  /**
   * Whether an episode's words for this memory would mislead a reader now. "I signed up yesterday" stays true after
   * "I quit", so a past event is outdated only by a retraction, a correction, or another account on the same day.
   */
  outdates(memory: Memory, episodeId: string): boolean {
    if (this.upholds(memory, episodeId)) return false;
    const { kind, state, predicate, precision, validFrom, supersededBy, evidence } = memory;
    if (kind !== 'event' || state !== 'active' || predicate !== null || precision === null) return true;
    const said = evidence.find((quote) => quote.episodeId === episodeId)?.at;
    const replaced = this.get(supersededBy ?? '')?.evidence[0]?.at;
    return !(isDayOrMoreAfter(said, validFrom) && isDayOrMoreAfter(replaced, said));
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

function isDayOrMoreAfter(later: string | null | undefined, earlier: string | null | undefined): boolean {
  return Date.parse(later ?? '') - Date.parse(earlier ?? '') >= DAY_MS;
}
