import { appendTexts, emptyBlock } from '../storage/search/block.js';
import { analyseMemory } from '../storage/search/entry.js';
import { cosineOf } from '../storage/search/passage-cache.js';
import type { IndexedMemory } from '../storage/search/search-index.js';
import { Segment } from '../storage/search/segment.js';
import { topicTerms } from '../storage/search/words.js';
import type { Workspace } from '../workspace.js';
import { inverseFrequency, occurrencesOf, scoreTexts } from './bm25.js';
import { entryAt, type IndexView, topIndexes, viewOf } from './view.js';

/** Binary vectors only estimate a cosine, so this many extra candidates are compared exactly. */
const SPARE_CANDIDATES = 8;

export interface SimilarMemories {
  /** Memory ids, best first. Superseded and retracted memories are among them. */
  byKeyword: string[];
  byVector: { id: string; similarity: number }[];
  /** The text's vector, to be stored with the memory that it becomes. */
  embedded: IndexedMemory['embedded'];
}

interface SimilarityRequest {
  text: string;
  scope: string;
  limit: number;
  /** The text's vector, if `embedClaims` gave it already. */
  embedded?: IndexedMemory['embedded'];
  /** Memories that the index doesn't have yet. They are ranked with those that it has, and don't count towards `limit`. */
  unwritten?: IndexedMemory[];
  /** The subject's index of memories, if it has been read for several searches. */
  segment?: Segment;
}

/** The memories of exactly one scope that are nearest to a text. */
export async function similarMemories(
  workspace: Workspace,
  request: SimilarityRequest,
): Promise<SimilarMemories> {
  const { text, scope, limit } = request;
  const unwritten = request.unwritten?.filter((memory) => memory.scope === scope) ?? [];
  const embedded = request.embedded ?? (await embedClaims(workspace, [text]))[0];
  const segment =
    request.segment ??
    (await workspace.storage.search.segment(workspace.database, workspace.subject, 'memory'));
  const view = viewOf(segment, [scope]);
  const near = embedded
    ? [...(await byVector(workspace, view, embedded, limit)), ...cosines(unwritten, embedded)]
    : [];
  const sharingWords = byKeyword([viewOf(segmentOf(unwritten), undefined), view], text, limit);
  view.arrays.release();
  return { byKeyword: sharingWords, byVector: near.sort((a, b) => b.similarity - a.similarity), embedded };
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

function segmentOf(memories: IndexedMemory[]): Segment {
  const segment = new Segment();
  for (const block of appendTexts(emptyBlock(0), memories.map(analyseMemory))) segment.applyBlocks(block);
  return segment;
}

/** The best of each view, by BM25 over all as one collection. Of equals, those of an earlier view come first. */
function byKeyword(views: IndexView[], text: string, limit: number): string[] {
  const words = [...new Set(topicTerms(text))];
  const total = (of: (view: IndexView, index: number) => number): number =>
    views.reduce((sum, view, index) => sum + of(view, index), 0);
  const count = total((view) => view.count);
  const meanLength = total((view) => view.count * view.meanLength) / count || 1;
  const found = views.map((view) => words.map((term) => occurrencesOf({ ...view, meanLength }, term)));
  const idfByTerm = new Map(
    words.map((term, at) => [
      term,
      inverseFrequency(
        total((_, index) => found[index]?.[at]?.indexes.length ?? 0),
        count,
      ),
    ]),
  );
  const hits = views.flatMap((view, index) => {
    const { bm25 } = scoreTexts(view, found[index] ?? [], idfByTerm);
    return topIndexes(bm25, limit).map((entry) => ({
      id: entryAt(view, entry).id,
      score: bm25[entry] as number,
    }));
  });
  return hits.sort((a, b) => b.score - a.score).map(({ id }) => id);
}

/** Embeddings have length 1, so a dot product is a cosine. */
function cosines(
  memories: IndexedMemory[],
  { vector }: { vector: Float32Array },
): SimilarMemories['byVector'] {
  return memories.flatMap(({ id, embedded }) =>
    embedded
      ? {
          id,
          similarity: embedded.vector.reduce((sum, value, at) => sum + value * (vector[at] as number), 0),
        }
      : [],
  );
}

async function byVector(
  { storage, database, subject }: Workspace,
  view: IndexView,
  query: { model: string; vector: Float32Array },
  limit: number,
): Promise<SimilarMemories['byVector']> {
  const { segment, visible } = view;
  const { cosines, parts } = await segment.estimateCosines(query, visible, view.arrays);
  const shortlist = topIndexes(cosines, limit + SPARE_CANDIDATES, Number.NEGATIVE_INFINITY);
  const passages = await storage.search.passages.read(
    { database, subject, segment },
    query.model,
    shortlist,
    parts,
  );
  return [...passages.values()]
    .map((passage) => ({ id: passage.id, similarity: cosineOf(passage, query.vector) }))
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, limit);
}
