import { applyCandidate } from '../../ledger/apply/apply-candidate.js';
import type { DecisionRequest, Placement } from '../../ledger/apply/decision.js';
import { transact } from '../../ledger/binding.js';
import { readRevision } from '../../ledger/revision.js';
import type { Candidate, Receipt } from '../../memory/records/candidate.js';
import { isRuleItem } from '../../memory/rules/trust.js';
import { type Workspace, withoutModel } from '../../workspace.js';
import { placeRuleItem } from './place-rule-item.js';
import { type PlacementOptions, placeCandidate } from './placement.js';

const OPTIMISTIC_ATTEMPTS = 3;

/**
 * How every decider reaches `applyCandidate`. The candidate is placed among the memories outside the
 * transaction, since that may ask a model, and placed again if another writer got in between.
 */
export async function applyPlaced(
  workspace: Workspace,
  candidate: Candidate,
  decide: (placement: Placement, workspace: Workspace) => DecisionRequest | Promise<DecisionRequest>,
  options: PlacementOptions = {},
): Promise<Receipt> {
  let { embedded } = options;
  for (let attempt = 0; attempt < OPTIMISTIC_ATTEMPTS; attempt++) {
    const placement = await place(workspace, candidate, { ...options, embedded });
    const receipt = await transact(workspace, async (workspace) =>
      (await readRevision(workspace)) === placement.revision
        ? applyCandidate(workspace, await decide(placement, workspace), placement)
        : undefined,
    );
    if (receipt) return receipt;
    embedded = placement.embedded;
  }
  // A busy subject: take the lock first, and so ask no language model.
  return transact(withoutModel(workspace), async (workspace) => {
    const placement = await place(workspace, candidate, { ...options, embedded });
    return applyCandidate(workspace, await decide(placement, workspace), placement);
  });
}

/** What deciding a candidate would find it to repeat, replace or contradict. */
export function place(
  workspace: Workspace,
  candidate: Candidate,
  options?: PlacementOptions,
): Promise<Placement> {
  return isRuleItem(candidate)
    ? placeRuleItem(workspace, candidate)
    : placeCandidate(workspace, candidate, options);
}
