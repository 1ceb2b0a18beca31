import { applyCandidate } from '../../ledger/apply/apply-candidate.js';
import {
  type Decision,
  type DecisionRequest,
  type Placement,
  proposedDecision,
} from '../../ledger/apply/decision.js';
import { asOwner } from '../../ledger/binding.js';
import { isCurrent, readRecords } from '../../ledger/records/read-records.js';
import { readReceipt } from '../../ledger/staging/read-receipt.js';
import { setAside } from '../../ledger/staging/set-aside.js';
import type { Candidate, Outcome, Receipt } from '../../memory/candidate.js';
import { hasCode, SedimentError } from '../../memory/errors.js';
import type { CloseAction } from '../../memory/vocabulary.js';
import type { Workspace } from '../../workspace.js';
import { isTranslating } from '../is-translating.js';
import { applyPlaced } from './apply-placed.js';
import type { PlacementOptions } from './placement.js';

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

type Decided = Omit<Outcome, 'claim'>;

/** Asks the host's settings first. Undefined lets the candidate through to the decider. */
export async function screenCandidate(
  workspace: Workspace,
  candidate: Candidate,
): Promise<Decided | undefined> {
  const { accept, decider } = workspace.settings;
  if (candidate.status === 'held') return held(candidate, candidate.holdReason ?? '');
  if (candidate.producer === 'person' && candidate.proposal) return undefined;

  const verdict = accept ? await accept(structuredClone(candidate)) : 'apply';
  if (verdict === 'discard')
    return close(workspace, candidate, 'discarded', 'The accept function discarded it.');
  if (verdict === 'hold') return hold(workspace, candidate, 'The accept function held it.');
  if (verdict !== 'apply') {
    throw new SedimentError(
      'invalid_input',
      `accept: returned ${JSON.stringify(verdict)}, not "apply", "hold" or "discard".`,
    );
  }
  return decider === 'person' ? hold(workspace, candidate, 'Every candidate is held for review.') : undefined;
}

async function applyOrObject(
  workspace: Workspace,
  candidate: Candidate,
  options: PlacementOptions,
): Promise<Decided> {
  try {
    return await applyPlaced(
      workspace,
      candidate,
      (placement, workspace) => chooseDecision(workspace, candidate, placement),
      options,
    );
  } catch (error) {
    if (hasCode(error, 'needs_review')) return hold(workspace, candidate, error.message);
    if (hasCode(error, 'change_conflict')) {
      await setAside(workspace, candidate.id, 'stale', error.message);
      return held(candidate, error.message);
    }
    if (
      hasCode(
        error,
        'untrusted_source',
        'invalid_evidence',
        'invalid_input',
        'invalid_state_transition',
        'not_found',
      )
    ) {
      return close(workspace, candidate, 'invalid', error.message);
    }
    throw error;
  }
}

/** What the policy makes of a placed candidate: a repeat, or a change as proposed. */
export async function chooseDecision(
  workspace: Workspace,
  candidate: Candidate,
  placement: Placement,
): Promise<DecisionRequest> {
  const repeatedId = candidate.proposal ? undefined : (candidate.confirms ?? placement.repeats?.memoryId);
  const [repeated] = await readRecords(workspace, repeatedId === undefined ? [] : [repeatedId]);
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

function request(
  { settings }: Workspace,
  { id }: Candidate,
  reason: string,
  decision: Decision,
): DecisionRequest {
  return {
    requestId: `policy:${id}`,
    candidateId: id,
    decider: 'policy',
    reason,
    decision,
    translated: isTranslating(settings.language),
  };
}

function close(
  workspace: Workspace,
  candidate: Candidate,
  action: CloseAction,
  reason: string,
): Promise<Receipt> {
  return applyCandidate(workspace, request(workspace, candidate, reason, { kind: 'close', action }));
}

async function hold(workspace: Workspace, candidate: Candidate, reason: string): Promise<Decided> {
  await setAside(workspace, candidate.id, 'held', reason);
  return held(candidate, reason);
}

function held({ id }: Candidate, reason: string): Decided {
  return { candidateId: id, action: 'held', reason, affected: [], surfaceDirty: false };
}
