import type { Candidate } from '../../memory/records/candidate.js';
import { nameKey } from '../../memory/records/statement.js';
import type { Binding } from '../binding.js';
import { attributeKeyOf } from '../keys.js';
import type { MemoryRecord, View } from './read-records.js';

/** Only the newest held candidates are looked at, so that a neglected review queue can't slow every read. */
const MOST_HELD = 200;

type Held = Pick<Candidate, 'id' | 'scope' | 'draft' | 'proposal' | 'follows'>;

/** Gives a test of whether a held candidate would change a memory, which nobody has said again since. */
export async function readQuestions(
  { database, subject }: Binding,
  records: MemoryRecord[],
  { knownAt = Infinity }: View,
): Promise<(record: MemoryRecord) => boolean> {
  if (records.length === 0) return () => false;
  const rows = await database
    .selectFrom('pendingCandidates as pending')
    .innerJoin('candidates', (join) =>
      join
        .onRef('candidates.subject', '=', 'pending.subject')
        .onRef('candidates.id', '=', 'pending.candidateId'),
    )
    .select(['candidates.id', 'candidates.scope', 'candidates.content', 'candidates.createdAt'])
    .where('pending.subject', '=', subject)
    .where('pending.status', '=', 'held')
    .orderBy('pending.candidateId', 'desc')
    .limit(MOST_HELD)
    .execute();
  const held = rows
    .filter(({ createdAt }) => createdAt <= knownAt)
    .map(({ id, scope, content }): Held => ({ ...JSON.parse(content), id, scope }));

  // Ids sort by the time of staging.
  return (record) =>
    held.some(
      (candidate) =>
        wouldChange(candidate, record) &&
        record.citations.every(({ candidateId }) => (candidateId ?? '') < candidate.id),
    );
}

function wouldChange({ scope, draft, proposal, follows }: Held, { row, head }: MemoryRecord): boolean {
  if (scope !== row.scope) return false;
  if (follows.includes(row.id) || proposal?.memoryId === row.id) return true;
  return (
    draft.cardinality === 'one' &&
    row.attributeKey !== null &&
    row.attributeKey === attributeKeyOf(draft) &&
    nameKey(draft.value ?? draft.claim) !== nameKey(head.statement.value ?? head.statement.claim)
  );
}
