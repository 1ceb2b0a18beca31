import type { IndexedMemory } from '../storage/search/search-index.js';
import type { Workspace } from '../workspace.js';

export interface SimilarMemories {
  /** Memory ids, best first. Superseded and retracted memories are among them. */
  byKeyword: string[];
  byVector: { id: string; similarity: number }[];
  /** The text's vector, to be stored with the memory that it becomes. */
  embedded: IndexedMemory['embedded'];
}

/** The memories of exactly one scope that are nearest to a text. */
export async function similarMemories(
  _workspace: Workspace,
  _request: { text: string; scope: string; limit: number },
): Promise<SimilarMemories> {
  return { byKeyword: [], byVector: [], embedded: undefined };
}
