import { ALL_SCOPES } from '../../memory/vocabulary.js';
import { markErased } from '../episodes/markers.js';
import { deletePage, deleteSubjectRows } from './erasable-tables.js';
import { eraseCandidates } from './erase-candidates.js';
import { eraseMemories } from './erase-memories.js';
import type { Sweep } from './sweep.js';

export async function eraseSubject(sweep: Sweep): Promise<void> {
  const { binding } = sweep;
  for (;;) {
    const episodes = await deletePage(binding, 'episodes', 'id')
      .returning(['id', 'scope', 'conversation', 'externalId', 'position', 'role', 'withdrawnAt'])
      .execute();
    await markErased(binding, episodes, sweep.reach);
    for (const { id } of episodes) sweep.episodes.add(id);
    if (episodes.length === 0) break;
  }
  for (const table of ['memories', 'candidates'] as const) {
    for (;;) {
      const erased = await deletePage(binding, table, 'id').returning('id').execute();
      for (const { id } of erased) sweep[table].add(id);
      if (erased.length === 0) break;
    }
  }
  await deleteSubjectRows(binding);
}

/** What a scope still holds once its messages are gone: memories that were moved into it, and their candidates. */
export async function eraseRestOfScope(sweep: Sweep): Promise<void> {
  const { binding, reach } = sweep;
  const { database, subject } = binding;
  const idsIn = (table: 'memories' | 'candidates') =>
    database.selectFrom(table).select('id').where('subject', '=', subject).where('scope', '=', reach);
  const moved = await idsIn('memories').execute();
  await eraseMemories(
    sweep,
    moved.map(({ id }) => id),
  );
  const undecided = await idsIn('candidates')
    .where(
      'id',
      'in',
      database.selectFrom('pendingCandidates').select('candidateId').where('subject', '=', subject),
    )
    .execute();
  await eraseCandidates(
    sweep,
    undecided.map(({ id }) => id),
  );
  // The rest are the history of memories that have left the scope. They lose its name, and only the owner sees them.
  await database
    .updateTable('candidates')
    .set({ scope: ALL_SCOPES })
    .where('subject', '=', subject)
    .where('scope', '=', reach)
    .execute();
}
