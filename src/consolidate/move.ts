import { asOwner, type Binding } from '../ledger/binding.js';
import { toEvidence } from '../ledger/citations.js';
import { moveMemory } from '../ledger/curate.js';
import type { Placement } from '../ledger/decision.js';
import { type MemoryRecord, readSeries, requireRecord } from '../ledger/records.js';
import { UnitOfWork } from '../ledger/unit-of-work.js';
import type { Candidate } from '../memory/records/candidate.js';
import { toIso } from '../memory/time.js';
import { type Workspace, withoutModel } from '../workspace.js';
import { Placer } from './placement.js';

/** Moves a memory to another scope, where it replaces or disputes what it would have, had it been said there. */
export async function move(workspace: Workspace, memoryId: string, scope: string): Promise<void> {
  // The move holds the subject's lock, under which no model may run. Placing each memory first caches the models'
  // verdicts.
  const owner = asOwner(withoutModel(workspace));
  const placer = new Placer(owner);
  const place = (binding: Binding, record: MemoryRecord): Promise<Placement> =>
    placer.placeAlone(new UnitOfWork(binding), asCandidate(record, scope));
  for (const record of await readSeries(owner, await requireRecord(workspace, memoryId)))
    await place(owner, record);
  await moveMemory(workspace, memoryId, scope, place);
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
