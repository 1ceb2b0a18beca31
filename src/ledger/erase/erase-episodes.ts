import { groupBy } from '../../memory/collections.js';
import { chunks, inChunks } from '../../storage/in-chunks.js';
import type { EvidenceRow } from '../../storage/tables.js';
import { markErased } from '../episodes/markers.js';
import { memoriesCiting } from '../records/citation.js';
import { addToTotals, episodeTotals, negated } from '../totals.js';
import { dequeueEpisodes } from '../work/queue.js';
import { deleteOwnedBy } from './erasable-tables.js';
import { eraseCandidates } from './erase-candidates.js';
import { eraseMemories } from './erase-memories.js';
import { settleMemory } from './settle-memory.js';
import { noteSuccession, type Sweep } from './sweep.js';

/** Deletes episodes, the candidates and evidence that cite them, and whatever that leaves unsupported. */
export async function eraseEpisodes(sweep: Sweep, episodeIds: string[]): Promise<void> {
  const { binding } = sweep;
  const { database, subject } = binding;
  await noteSuccession(sweep, await memoriesCiting(binding, episodeIds));
  const lost: EvidenceRow[] = [];
  for (const ids of chunks(episodeIds)) {
    const spans = await database
      .selectFrom('candidateEvidence')
      .select(['candidateId', 'context'])
      .where('subject', '=', subject)
      .where('episodeId', 'in', ids)
      .execute();
    const evidence = await database
      .deleteFrom('evidence')
      .where('subject', '=', subject)
      .where('episodeId', 'in', ids)
      .returningAll()
      .execute();
    // A reply says nothing without the question that it answered.
    const orphaned = new Set(spans.filter(({ context }) => context).map(({ candidateId }) => candidateId));
    lost.push(
      ...evidence,
      ...(await eraseEvidenceFrom(
        sweep,
        evidence.filter(({ candidateId }) => orphaned.has(candidateId)),
      )),
    );
    await eraseCandidates(
      sweep,
      spans.map(({ candidateId }) => candidateId),
    );

    await deleteOwnedBy(binding, 'episodeId', ids);
    const erased = await database
      .deleteFrom('episodes')
      .where('subject', '=', subject)
      .where('id', 'in', ids)
      .returning(['id', 'scope', 'conversation', 'externalId', 'position', 'role', 'withdrawnAt', 'text'])
      .execute();
    await addToTotals(binding, negated(episodeTotals(erased)));
    await markErased(binding, erased, sweep.reach);
    await dequeueEpisodes(binding, ids);
    for (const { id, conversation, position, text } of erased) {
      sweep.episodes.add(id);
      sweep.passages.push({ conversation, position, text });
    }
  }

  const unsupported: string[] = [];
  for (const [memoryId, rows] of groupBy(lost, ({ memoryId }) => memoryId)) {
    if (!(await settleMemory(sweep, memoryId, rows))) unsupported.push(memoryId);
  }
  await eraseMemories(sweep, unsupported);
}

async function eraseEvidenceFrom(
  { binding: { database, subject } }: Sweep,
  cited: EvidenceRow[],
): Promise<EvidenceRow[]> {
  return inChunks(cited, (chunk) =>
    database
      .deleteFrom('evidence')
      .where('subject', '=', subject)
      .where(
        'memoryId',
        'in',
        chunk.map(({ memoryId }) => memoryId),
      )
      .where(
        'candidateId',
        'in',
        chunk.map(({ candidateId }) => candidateId),
      )
      .returningAll(),
  );
}
