import { transact } from '../ledger/binding.js';
import { throwIfAborted } from '../memory/errors.js';
import type { LongRunning } from '../memory/reports/progress.js';
import type { Embedder, Embedding } from '../models/encoder-interfaces.js';
import { inChunks } from '../storage/in-chunks.js';
import type { EmbeddedPassage, Unembedded } from '../storage/search/search-index.js';
import type { Workspace } from '../workspace.js';
import { passagesOf } from './passages.js';

/**
 * Gives a vector to each of the subject's texts, in any scope, that lacks one from the present embedder,
 * or to those among the ids in `only`.
 * Each block of texts is committed by itself, so an interrupted run resumes where it stopped.
 */
export async function embedPending(
  workspace: Workspace,
  { signal, onProgress, only }: LongRunning & { only?: string[] },
): Promise<{ embedded: number; notices: string[] }> {
  const { model: embedder, notice } = await workspace.encoders.embedder({ signal, onProgress });
  if (!embedder) return { embedded: 0, notices: notice ? [notice] : [] };

  const { subject, storage } = workspace;
  const pending = await storage.search.vectors.unembedded(workspace.database, subject, embedder.id, only);
  const total = pending.reduce((sum, { ids }) => sum + ids.length, 0);
  let done = 0;
  for (const texts of pending) {
    throwIfAborted(signal);
    const passages = await embedTexts(embedder, await readTexts(workspace, texts), signal);
    await transact(workspace, ({ database }) =>
      storage.search.vectors.put({ database, subject, kind: texts.kind }, texts.block, embedder.id, passages),
    );
    done += texts.ids.length;
    onProgress?.({ step: 'embed', done, total });
  }
  return { embedded: done, notices: [] };
}

interface Text {
  id: string;
  text: string;
}

async function readTexts({ database, subject }: Workspace, { kind, ids }: Unembedded): Promise<Text[]> {
  if (kind === 'episode') {
    return inChunks(ids, (chunk) =>
      database
        .selectFrom('episodes')
        .select(['id', 'text'])
        .where('subject', '=', subject)
        .where('id', 'in', chunk),
    );
  }
  const heads = await inChunks(ids, (chunk) =>
    database
      .selectFrom('memories')
      .innerJoin('changes', (join) =>
        join.onRef('changes.subject', '=', 'memories.subject').onRef('changes.id', '=', 'memories.changeId'),
      )
      .select(['memories.id', 'statement'])
      .where('memories.subject', '=', subject)
      .where('memories.id', 'in', chunk),
  );
  return heads.map(({ id, statement }) => ({ id, text: JSON.parse(statement).claim }));
}

async function embedTexts(
  embedder: Embedder,
  texts: Text[],
  signal?: AbortSignal,
): Promise<EmbeddedPassage[]> {
  const passages = texts.flatMap(({ id, text }) =>
    passagesOf(text).map(({ start, end }, part) => ({ id, part, start, end, text: text.slice(start, end) })),
  );
  const embeddings = await embedder.embed(
    passages.map(({ text }) => text),
    'document',
    { signal },
  );
  return passages.map((passage, index) => {
    const { vector, tokens } = embeddings[index] as Embedding;
    return { ...passage, vector, tokenSigns: tokens?.signs };
  });
}
