import { type DecisionRequest, type Placement, proposedDecision } from '../../ledger/decision.js';
import { isCurrent } from '../../ledger/records.js';
import type { UnitOfWork } from '../../ledger/unit-of-work.js';
import { SedimentError } from '../../memory/errors.js';
import type { Candidate } from '../../memory/records/candidate.js';
import type { Workspace } from '../../workspace.js';
import { request } from './rulings.js';

/** What the policy makes of a placed candidate: a repeat, or a change as proposed. */
export async function chooseDecision(
  unit: UnitOfWork<Workspace>,
  candidate: Candidate,
  placement: Placement,
): Promise<DecisionRequest> {
  const workspace = unit.binding;
  const refined = await unit.visibleRecord(candidate.refines);
  if (refined?.head.state === 'active' && refined.row.scope === candidate.scope) {
    const changeReason = 'Said more exactly.';
    const target = { kind: 'revise', memoryId: refined.row.id, expectedChangeId: refined.head.id } as const;
    return request(workspace, candidate, changeReason, { kind: 'apply', target, memory: { changeReason } });
  }
  const repeatedId = candidate.proposal ? undefined : (candidate.confirms ?? placement.repeats?.memoryId);
  const repeated = await unit.visibleRecord(repeatedId);
  // Its quotes may not leave their scope, so they confirm nothing in another.
  if (repeated && repeated.row.scope !== candidate.scope) {
    const reason = `It repeats ${repeated.row.id}, of scope "${repeated.row.scope}".`;
    return request(workspace, candidate, reason, { kind: 'close', action: 'already_covered' });
  }
  // An agent's repeat can't bring back a person's old value, so it goes the way of a new one.
  const isRevival =
    repeated && candidate.producer === 'agent' && !isCurrent(repeated) && repeated.head.basis === 'stated';
  if (repeated && !isRevival) {
    const affected = [{ memoryId: repeated.row.id, changeId: repeated.head.id }];
    return request(workspace, candidate, `It repeats ${repeated.row.id}.`, {
      kind: 'close',
      action: 'duplicate',
      affected,
    });
  }
  if (candidate.confirms !== null && !repeated)
    throw new SedimentError('not_found', 'The memory that it confirms is gone.');
  const reason = candidate.proposal?.changeReason ?? reasonFor(candidate, placement);
  return request(workspace, candidate, reason, proposedDecision(candidate, reason));
}

function reasonFor(
  { follows, producer }: Candidate,
  { supersedes, contradicts, restates }: Placement,
): string {
  if (producer === 'upkeep') return 'Drawn from other memories.';
  if (supersedes.length + follows.length > 0) return 'Another value of something known.';
  if (contradicts.length > 0)
    return 'It conflicts with another memory, and neither clearly replaces the other.';
  return restates ? 'Said again after a retraction.' : 'New.';
}
