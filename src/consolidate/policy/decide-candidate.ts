import { asOwner } from '../../ledger/binding.js';
import { readReceipt } from '../../ledger/staging/read-receipt.js';
import { setAside } from '../../ledger/staging/set-aside.js';
import { type ErrorCode, hasCode } from '../../memory/errors.js';
import type { Candidate, Outcome } from '../../memory/records/candidate.js';
import type { Workspace } from '../../workspace.js';
import { applyPlaced } from './apply-placed.js';
import { chooseDecision } from './choose-decision.js';
import type { PlacementOptions } from './placement.js';
import { close, held, hold, type Ruling } from './rulings.js';
import { screenCandidate } from './screen-candidate.js';

/** The ledger's refusals that no review could overrule. */
const FINAL_REFUSALS: ErrorCode[] = [
  'untrusted_source',
  'invalid_evidence',
  'invalid_input',
  'invalid_state_transition',
  'not_found',
];

/** The default decider: applies a candidate, closes it, or holds it for a person. */
export async function decideCandidate(
  scoped: Workspace,
  candidate: Candidate,
  options: PlacementOptions = {},
): Promise<Outcome> {
  const workspace = asOwner(scoped);
  try {
    const decided =
      (await screenCandidate(workspace, candidate)) ?? (await applyOrObject(workspace, candidate, options));
    return { ...decided, claim: candidate.draft.claim };
  } catch (error) {
    // Another process was quicker.
    const receipt =
      hasCode(error, 'candidate_resolved', 'candidate_decision_conflict') &&
      (await readReceipt(workspace, candidate.id));
    if (receipt) return { ...receipt, claim: candidate.draft.claim };
    throw error;
  }
}

async function applyOrObject(
  workspace: Workspace,
  candidate: Candidate,
  options: PlacementOptions,
): Promise<Ruling> {
  try {
    return await applyPlaced(
      workspace,
      candidate,
      (placement, workspace) => chooseDecision(workspace, candidate, placement),
      options,
    );
  } catch (error) {
    if (hasCode(error, 'needs_review')) {
      // The ledger objects on grounds of trust, which no setting overrules. With nobody to review it, a draft goes.
      const isDrafted = candidate.producer === 'extractor' || candidate.producer === 'upkeep';
      return isDrafted && workspace.settings.doubtful === 'apply'
        ? close(workspace, candidate, 'discarded', error.message)
        : hold(workspace, candidate, error.message);
    }
    if (hasCode(error, 'change_conflict')) {
      await setAside(workspace, candidate.id, 'stale', error.message);
      return held(candidate, error.message);
    }
    if (hasCode(error, ...FINAL_REFUSALS)) return close(workspace, candidate, 'invalid', error.message);
    throw error;
  }
}
