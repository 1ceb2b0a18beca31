import type { AffectedMemory } from '../../memory/records/candidate.js';
import type { EvidenceRow } from '../../storage/tables.js';
import { type Binding, nowMs } from '../binding.js';
import { linkEntities, relinkEntities } from '../entities/mentions.js';
import { addLinks } from '../links.js';
import { newId } from '../new-id.js';
import { addEvidence } from './add-evidence.js';
import { isCorrection, undoDisplacement } from './displacement.js';
import type { ChangePlan } from './plan-change.js';
import { insertMemory, refreshIndex } from './refresh-index.js';
import { linkRivals } from './rivals.js';

/** Appends a vetted change, with its evidence, links and index entries. */
export async function writeChange(binding: Binding, plan: ChangePlan): Promise<AffectedMemory> {
  const { database, subject, storage } = binding;
  const { candidate, operation, target, statement, state, basis, changeReason, derivedFrom } = plan;
  const memoryId = target?.row.id ?? newId('m');
  const changeId = newId('v');
  const number = (target?.head.number ?? 0) + 1;
  // The words that a correction overrules are no evidence for it.
  const groundedFrom = target && !isCorrection(plan) ? target.head.groundedFrom : number;
  const freed = await undoDisplacement(binding, plan);

  await database
    .insertInto('changes')
    .values({
      subject,
      id: changeId,
      memoryId,
      number,
      groundedFrom,
      state,
      basis,
      changeReason,
      candidateId: candidate.id,
      statement: JSON.stringify(statement),
      derivedFrom: JSON.stringify(derivedFrom),
      recordedAt: nowMs(binding),
    })
    .execute();
  if (!target) await insertMemory(binding, { id: memoryId, scope: candidate.scope });
  await addEvidence(binding, candidate, { memoryId, changeNumber: number, role: evidenceRole(plan) });
  await linkRivals(binding, memoryId, plan.rivals);
  await addLinks(
    binding,
    memoryId,
    'derived_from',
    derivedFrom.map((ref) => ref.memoryId),
  );
  await (isCorrection(plan) ? relinkEntities : linkEntities)(binding, memoryId, statement);
  if (statement.claim !== target?.head.statement.claim) {
    await storage.search.putMemories(database, subject, [
      {
        id: memoryId,
        scope: candidate.scope,
        claim: statement.claim,
        embedded: plan.placement?.embedded,
      },
    ]);
  }
  await refreshIndex(binding, [memoryId, ...freed]);
  return { memoryId, changeId, operation };
}

/** Correcting a past value mends history; it doesn't say that the value holds again. */
function evidenceRole({ operation, target }: ChangePlan): EvidenceRow['role'] {
  if (operation === 'create') return 'state';
  if (operation !== 'revise') return 'context';
  return target?.standing.supersededBy === null ? 'state' : 'amend';
}
