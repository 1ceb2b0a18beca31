import type { Statement } from '../../memory/records/statement.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { Binding } from '../binding.js';
import { loadCandidates } from '../staging/read-candidates.js';
import { candidatesTargeting } from '../staging/targets.js';
import { deleteOwnedBy } from './erasable-tables.js';
import type { Sweep } from './sweep.js';

export async function eraseCandidates({ binding, candidates }: Sweep, candidateIds: string[]): Promise<void> {
  const { database, subject } = binding;
  const ids = [...new Set(candidateIds)];
  await deleteOwnedBy(binding, 'candidateId', ids);
  const erased = await inChunks(ids, (chunk) =>
    database.deleteFrom('candidates').where('subject', '=', subject).where('id', 'in', chunk).returning('id'),
  );
  for (const { id } of erased) candidates.add(id);
}

/** Candidates that only confirm a memory or change its state carry a copy of its words, which must follow it. */
export async function redraftCopies(binding: Binding, memoryId: string, draft: Statement): Promise<void> {
  const about = await loadCandidates(binding, await candidatesTargeting(binding, [memoryId]));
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
