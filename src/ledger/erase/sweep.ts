import type { EpisodeRow } from '../../storage/tables.js';
import { readSuccession, type Succession } from '../apply/succession.js';
import type { Binding } from '../binding.js';
import { UnitOfWork } from '../unit-of-work.js';

/** Words that were erased, and where they stood. */
export type Passage = Pick<EpisodeRow, 'conversation' | 'position' | 'text'>;

/** What an erasure has reached so far. */
export interface Sweep {
  /** The owner's view, inside the erasure's transaction. */
  readonly binding: Binding;
  /** The one scope whose messages may be selected, or `*` for all. */
  readonly reach: string;
  readonly passages: Passage[];
  readonly episodes: Set<string>;
  readonly trimmedEpisodes: Set<string>;
  readonly memories: Set<string>;
  readonly candidates: Set<string>;
  /** Memories that remain, but whose standing may have changed. */
  readonly touched: Set<string>;
  /** Memories that remain under other words. */
  readonly reworded: Set<string>;
  /** As it was before anything went. */
  readonly succession: Succession;
}

export function beginSweep(binding: Binding, reach: string): Sweep {
  return {
    binding,
    reach,
    passages: [],
    episodes: new Set(),
    trimmedEpisodes: new Set(),
    memories: new Set(),
    candidates: new Set(),
    touched: new Set(),
    reworded: new Set(),
    succession: new Map(),
  };
}

/** Call it before these memories lose any evidence. */
export async function noteSuccession({ binding, succession }: Sweep, memoryIds: string[]): Promise<void> {
  for (const [id, successor] of await readSuccession(new UnitOfWork(binding), memoryIds)) {
    if (!succession.has(id)) succession.set(id, successor);
  }
}
