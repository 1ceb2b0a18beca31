import { requireMemory } from '../../ledger/memories.js';
import { SedimentError } from '../../memory/errors.js';
import type { Outcome } from '../../memory/records/candidate.js';
import type { Workspace } from '../../workspace.js';
import { amend } from '../deliberate/amend.js';

/** Retracts the memories that dispute this one. */
export async function settleDispute(
  workspace: Workspace,
  memoryId: string,
  reason = `A dispute was settled in favour of ${memoryId}.`,
): Promise<Outcome[]> {
  const { disputedWith } = await requireMemory(workspace, memoryId);
  if (disputedWith.length === 0)
    throw new SedimentError('invalid_state_transition', `Memory ${memoryId} is not in dispute.`);
  const outcomes: Outcome[] = [];
  for (const rivalId of disputedWith)
    outcomes.push(await amend(workspace, rivalId, { intent: 'retract', reason }));
  return outcomes;
}
