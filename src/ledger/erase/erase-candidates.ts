import type { Candidate, Receipt } from '../../memory/candidate.js';
import type { Statement } from '../../memory/statement.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { Binding } from '../binding.js';
import { loadCandidates } from '../staging/read-candidates.js';
import type { Sweep } from './sweep.js';

export async function eraseCandidates({ binding, candidates }: Sweep, candidateIds: string[]): Promise<void> {
  const { database, subject } = binding;
  const ids = [...new Set(candidateIds)];
  for (const table of ['candidateEvidence', 'pendingCandidates', 'resolutions'] as const) {
    await inChunks(ids, (chunk) =>
      database.deleteFrom(table).where('subject', '=', subject).where('candidateId', 'in', chunk),
    );
  }
  const erased = await inChunks(ids, (chunk) =>
    database.deleteFrom('candidates').where('subject', '=', subject).where('id', 'in', chunk).returning('id'),
  );
  for (const { id } of erased) candidates.add(id);
}

/** Candidates that only confirm a memory or change its state carry a copy of its words, which must follow it. */
export async function redraftCopies(binding: Binding, memoryId: string, draft: Statement): Promise<void> {
  const about = await loadCandidates(binding, await candidatesAbout(binding, new Set([memoryId])));
  for (const { id, proposal, follows, confirms, derivedFrom } of about) {
    if (confirms === null && (proposal?.intent ?? 'revise') === 'revise') continue;
    await binding.database
      .updateTable('candidates')
      .set({ content: JSON.stringify({ draft, proposal, follows, confirms, derivedFrom }) })
      .where('subject', '=', binding.subject)
      .where('id', '=', id)
      .execute();
  }
}

/** Candidates that would change, repeat or build on these memories, and so may hold their words. */
export async function candidatesAbout(
  { database, subject }: Binding,
  memoryIds: Set<string>,
): Promise<string[]> {
  const referring = await database
    .selectFrom('candidates')
    .select(['id', 'producer', 'content'])
    .where('subject', '=', subject)
    .where((row) =>
      row.or([row('content', 'like', '%"memoryId":%'), row('content', 'like', '%"confirms":"%')]),
    )
    .execute();
  const closed = await database
    .selectFrom('resolutions')
    .select('receipt')
    .where('subject', '=', subject)
    .where('receipt', 'like', '%"operation":"reference"%')
    .execute();

  const proposed = referring.filter(({ producer, content }) => {
    const { proposal, confirms, derivedFrom }: Candidate = JSON.parse(content);
    const sources = producer === 'upkeep' ? derivedFrom.map(({ memoryId }) => memoryId) : [];
    return [proposal?.memoryId, confirms, ...sources].some((id) => memoryIds.has(id ?? ''));
  });
  const repeats = closed
    .map(({ receipt }): Receipt => JSON.parse(receipt))
    .filter(({ affected }) => affected.some(({ memoryId }) => memoryIds.has(memoryId)));
  return [...proposed.map(({ id }) => id), ...repeats.map(({ candidateId }) => candidateId)];
}
