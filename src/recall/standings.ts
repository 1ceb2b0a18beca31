import type { Memory } from '../memory/records/memory.js';
import { DAY_MS } from '../memory/time.js';

/** A value seldom has more successors than this, and a longer chain is reached by its own match. */
export const LONGEST_CHAIN = 8;

/** Some memories as they stand for one reader at one time, with the values that replaced them. */
export class Standings {
  readonly #memories: Map<string, Memory>;
  readonly #holding: Set<string>;

  constructor(memories: Memory[], holding: Memory[]) {
    this.#memories = new Map(memories.map((memory) => [memory.id, memory]));
    this.#holding = new Set(holding.map(({ id }) => id));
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
