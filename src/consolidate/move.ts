import { moveMemory } from '../ledger/curate/move-memory.js';
import { toEvidence } from '../ledger/records/citation.js';
import type { MemoryRecord } from '../ledger/records/read-records.js';
import type { Candidate } from '../memory/records/candidate.js';
import { toIso } from '../memory/time.js';
import { type Workspace, withoutModel } from '../workspace.js';
import { placeCandidate } from './policy/placement.js';

/** Moves a memory to another scope, where it replaces or disputes what it would have, had it been said there. */
export function move(workspace: Workspace, memoryId: string, scope: string): Promise<void> {
  // The subject is locked meanwhile, so no language model is asked.
  return moveMemory(workspace, memoryId, scope, (binding, record) =>
    placeCandidate(withoutModel({ ...workspace, ...binding }), asCandidate(record, scope)),
  );
}

function asCandidate({ row, head, citations }: MemoryRecord, scope: string): Candidate {
  return {
    id: row.id,
    scope,
    producer: 'person',
    draft: head.statement,
    evidence: citations.map((citation) => toEvidence(citation, citation.role === 'context')),
    proposal: null,
    follows: [],
    confirms: null,
    derivedFrom: [],
    status: 'pending',
    holdReason: null,
    createdAt: toIso(head.recordedAt),
  };
}
