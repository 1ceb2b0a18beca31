import { applyCandidate } from '../../ledger/apply/apply-candidate.js';
import type { Decision, DecisionRequest } from '../../ledger/apply/decision.js';
import { setAside } from '../../ledger/staging/set-aside.js';
import type { Candidate, Outcome, Receipt } from '../../memory/records/candidate.js';
import type { CloseAction } from '../../memory/vocabulary.js';
import type { Workspace } from '../../workspace.js';
import { isTranslating } from '../is-translating.js';

export type Ruling = Omit<Outcome, 'claim'>;

/** Its id follows from the candidate, so two processes that rule alike get one receipt. */
export function request(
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

export function close(
  workspace: Workspace,
  candidate: Candidate,
  action: CloseAction,
  reason: string,
): Promise<Receipt> {
  return applyCandidate(workspace, request(workspace, candidate, reason, { kind: 'close', action }));
}

export async function hold(workspace: Workspace, candidate: Candidate, reason: string): Promise<Ruling> {
  await setAside(workspace, candidate.id, 'held', reason);
  return held(candidate, reason);
}

export function held({ id }: Candidate, reason: string): Ruling {
  return { candidateId: id, action: 'held', reason, affected: [], surfaceDirty: false };
}
