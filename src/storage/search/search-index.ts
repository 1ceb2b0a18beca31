import type { Database, Dialect } from '../dialect.js';
import type { EpisodeRow } from '../tables.js';

export interface IndexedMemory {
  id: string;
  scope: string;
  claim: string;
  /** The claim's vector, when the caller has it already. */
  embedded?: { model: string; vector: Float32Array };
}

/** What the ledger calls, inside its transactions, to keep text searchable. */
export interface SearchIndex {
  addEpisodes(transaction: Database, subject: string, episodes: EpisodeRow[]): Promise<void>;
  /** Replaces whatever is indexed under the memory's id. */
  putMemory(transaction: Database, subject: string, memory: IndexedMemory): Promise<void>;
  /** Forgets episodes and memories by id: terms, vectors and anything resident. */
  remove(transaction: Database, subject: string, ids: string[]): Promise<void>;
  /** Forgets a whole subject. */
  clear(transaction: Database, subject: string): Promise<void>;
}

export function openSearchIndex(_dialect: Dialect): SearchIndex {
  const nothing = async (): Promise<void> => {};
  return { addEpisodes: nothing, putMemory: nothing, remove: nothing, clear: nothing };
}
