import { SedimentError } from '../../memory/errors.js';
import type { AffectedMemory, Candidate, Receipt } from '../../memory/records/candidate.js';
import { basisOf, isOverheard } from '../../memory/rules/trust.js';
import type { MemoryRecord } from '../records/read-records.js';
import { basisAt } from '../records/to-memory.js';
import type { UnitOfWork } from '../unit-of-work.js';
import { addEvidence } from './add-evidence.js';
import type { CloseDecision, DecisionRequest, Placement } from './decision.js';
import { readExactChanges } from './plan-change.js';
import { refreshInUnit } from './refresh-index.js';
import { linkRivals, protectStated, readRivals } from './rivals.js';
import { standingSources } from './vet-change.js';

/** Closes a candidate without a change. A duplicate hands its evidence to the memory that it repeats. */
export async function closeCandidate(
  unit: UnitOfWork,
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
  const [repeated] = await readExactChanges(unit, refs, candidate.scope);
  const [first] = affected;
  if (action !== 'duplicate' || !repeated || !first || !confirms(candidate, repeated, first.changeId)) {
    return { action, affected, surfaceDirty: false };
  }

  await standingSources(unit, candidate);
  const rivals = await readRivals(unit, candidate, placement, repeated);
  protectStated(candidate, decider, { rivals });
  await addEvidence(unit, candidate, {
    memoryId: repeated.row.id,
    changeNumber: repeated.head.number,
    role: 'state',
  });
  await linkRivals(unit, repeated.row.id, rivals);
  const { id: memoryId, scope, changeId } = repeated.row;
  unit.appendToFeed({ type: 'confirmed', scope, memoryId, changeId });
  await refreshInUnit(unit, [memoryId]);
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
