import type { AffectedMemory } from '../../memory/records/candidate.js';
import type { EvidenceRow } from '../../storage/tables.js';
import { nowMs } from '../binding.js';
import { newId } from '../new-id.js';
import type { UnitOfWork } from '../unit-of-work.js';
import { addEvidence } from './add-evidence.js';
import { isCorrection, undoDisplacement } from './displacement.js';
import { blankRow } from './index-of.js';
import type { ChangePlan } from './plan-change.js';
import { refreshInUnit } from './refresh-index.js';
import { linkRivals } from './rivals.js';

/** Appends a vetted change, with its evidence, links and index entries. */
export async function writeChange(unit: UnitOfWork, plan: ChangePlan): Promise<AffectedMemory> {
  const { subject } = unit.binding;
  const { candidate, operation, target, statement, state, basis, changeReason, derivedFrom, placement } =
    plan;
  const { scope } = candidate;
  const ids = placement?.ids ?? { memoryId: newId('m'), changeId: newId('v') };
  const [memoryId, changeId] = [target?.row.id ?? ids.memoryId, ids.changeId];
  const number = (target?.head.number ?? 0) + 1;
  // The words that a correction overrules are no evidence for it.
  const groundedFrom = target && !isCorrection(plan) ? target.head.groundedFrom : number;
  const freed = await undoDisplacement(unit, plan);

  if (!target) unit.createMemory(blankRow({ subject, id: memoryId, scope }));
  unit.addChange({
    subject,
    id: changeId,
    memoryId,
    number,
    groundedFrom,
    state,
    basis,
    changeReason,
    candidateId: candidate.id,
    statement,
    derivedFrom,
    recordedAt: nowMs(unit.binding),
  });
  await addEvidence(unit, candidate, { memoryId, changeNumber: number, role: evidenceRole(plan) });
  await linkRivals(unit, memoryId, plan.rivals);
  await unit.addLinks(
    memoryId,
    'derived_from',
    derivedFrom.map((ref) => ref.memoryId),
  );
  await unit.entities.link(memoryId, statement, { replaces: isCorrection(plan) });
  if (statement.claim !== target?.head.statement.claim)
    unit.indexClaim({ id: memoryId, scope, claim: statement.claim, embedded: placement?.embedded });
  await refreshInUnit(unit, [memoryId, ...freed]);
  return { memoryId, changeId, operation };
}

/** Correcting a past value mends history; it doesn't say that the value holds again. */
function evidenceRole({ operation, target }: ChangePlan): EvidenceRow['role'] {
  if (operation === 'create') return 'state';
  if (operation !== 'revise') return 'context';
  return target?.standing.supersededBy === null ? 'state' : 'amend';
}
