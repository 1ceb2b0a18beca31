import type { IndexedMemory } from '../storage/search/search-index.js';
import { topicTerms } from '../storage/search/words.js';
import type { Workspace } from '../workspace.js';
import { best } from './ranking/best.js';
import { occurrencesOf, rarity, scoreTexts } from './ranking/keywords.js';
import { entryAt, type View, viewOf } from './ranking/view.js';

/** Signs only estimate a cosine, so this many more than are wanted get compared exactly. */
const SPARE_CANDIDATES = 8;

export interface SimilarMemories {
  /** Memory ids, best first. Superseded and retracted memories are among them. */
  byKeyword: string[];
  byVector: { id: string; similarity: number }[];
  /** The text's vector, to be stored with the memory that it becomes. */
  embedded: IndexedMemory['embedded'];
}

/** The memories of exactly one scope that are nearest to a text. Pass `embedded` if `embedClaims` gave it. */
export async function similarMemories(
  workspace: Workspace,
  request: { text: string; scope: string; limit: number; embedded?: IndexedMemory['embedded'] },
): Promise<SimilarMemories> {
  const { text, scope, limit } = request;
  const embedded = request.embedded ?? (await embedClaims(workspace, [text]))[0];
  const shelf = await workspace.storage.search.shelf(workspace.database, workspace.subject, 'memory');
  const view = viewOf(shelf, [scope]);
  return {
    byKeyword: byKeyword(view, text, limit),
    byVector: embedded ? await byVector(workspace, view, embedded, limit) : [],
    embedded,
  };
}

/** Embeds many claims in one call, which is much faster than one by one. Empty without an embedder. */
export async function embedClaims(
  { encoders }: Pick<Workspace, 'encoders'>,
  claims: string[],
  signal?: AbortSignal,
): Promise<NonNullable<IndexedMemory['embedded']>[]> {
  const { model } = await encoders.embedder({ signal });
  if (!model) return [];
  const embeddings = await model.embed(claims, 'document', { signal });
  return embeddings.map(({ vector }) => ({ model: model.id, vector }));
}

function byKeyword(view: View, text: string, limit: number): string[] {
  const terms = [...new Set(topicTerms(text))].map((term) => occurrencesOf(view, term));
  const rarities = new Map(terms.map(({ term, indexes }) => [term, rarity(indexes.length, view.count)]));
  return best(scoreTexts(view, terms, rarities).bm25, limit).map((index) => entryAt(view, index).id);
}

async function byVector(
  { storage, database, subject }: Workspace,
  view: View,
  query: { model: string; vector: Float32Array },
  limit: number,
): Promise<SimilarMemories['byVector']> {
  const { shelf, visible } = view;
  const { cosines, parts } = shelf.closeness(query, visible);
  const shortlist = best(cosines, limit + SPARE_CANDIDATES, Number.NEGATIVE_INFINITY).map((index) => ({
    id: entryAt(view, index).id,
    part: parts[index] as number,
  }));
  const compared = await storage.search.vectors.compare({ database, subject, shelf }, query, shortlist);
  return [...compared]
    .map(([id, { cosine }]) => ({ id, similarity: cosine }))
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, limit);
}
