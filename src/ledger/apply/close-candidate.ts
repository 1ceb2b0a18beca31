import { SedimentError } from '../../memory/errors.js';
import type { AffectedMemory, Candidate, Receipt } from '../../memory/records/candidate.js';
import { basisOf, isOverheard } from '../../memory/rules/trust.js';
import type { Binding } from '../binding.js';
import { appendToFeed } from '../feed/write-feed.js';
import type { MemoryRecord } from '../records/read-records.js';
import { basisAt } from '../records/to-memory.js';
import { addEvidence } from './add-evidence.js';
import type { CloseDecision, DecisionRequest, Placement } from './decision.js';
import { readExactChanges } from './plan-change.js';
import { refreshIndex } from './refresh-index.js';
import { linkRivals, protectStated, readRivals } from './rivals.js';
import { standingSources } from './vet-change.js';

/** Closes a candidate without a change. A duplicate hands its evidence to the memory that it repeats. */
export async function closeCandidate(
  binding: Binding,
  candidate: Candidate,
  {
    decision: { action, affected: refs = [] },
    decider,
  }: { decision: CloseDecision; decider: DecisionRequest['decider'] },
  placement: Placement | undefined,
): Promise<Pick<Receipt, 'action' | 'affected' | 'surfaceDirty'>> {
  if (refs.length > 0 && action !== 'duplicate' && action !== 'already_covered') {
    throw new SedimentError('invalid_input', `A candidate closed as ${action} affects no memory.`);
  }
  const affected = refs.map((ref): AffectedMemory => ({ ...ref, operation: 'reference' }));
  const [repeated] = await readExactChanges(binding, refs, candidate.scope);
  const [first] = affected;
  if (action !== 'duplicate' || !repeated || !first || !confirms(candidate, repeated, first.changeId)) {
    return { action, affected, surfaceDirty: false };
  }

  await standingSources(binding, candidate);
  const rivals = await readRivals(binding, candidate, placement, repeated);
  protectStated(candidate, decider, { rivals });
  await addEvidence(binding, candidate, {
    memoryId: repeated.row.id,
    changeNumber: repeated.head.number,
    role: 'state',
  });
  await linkRivals(binding, repeated.row.id, rivals);
  const { id: memoryId, scope, changeId } = repeated.row;
  await appendToFeed(binding, [{ type: 'confirmed', scope, memoryId, changeId }]);
  await refreshIndex(binding, [memoryId]);
  return { action, affected: affected.with(0, { ...first, operation: 'confirm' }), surfaceDirty: true };
}

/** A person's repeat confirms. An assistant's retelling adds nothing, and an agent confirms only what an agent reported. */
function confirms(
  { producer, evidence, proposal }: Candidate,
  record: MemoryRecord,
  changeId: string,
): boolean {
  if (proposal || record.head.id !== changeId || record.head.state === 'retracted') return false;
  const basis = basisOf({ producer, evidence });
  if (isOverheard(producer, basis) || basis === 'derived') return false;
  return basis !== 'reported' || basisAt(record, record.head) === 'reported';
}
