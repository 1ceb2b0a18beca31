import { applyInUnit } from '../../ledger/apply-candidate.js';
import type { Decision, DecisionRequest } from '../../ledger/decision.js';
import { setAsideInUnit } from '../../ledger/staging.js';
import type { UnitOfWork } from '../../ledger/unit-of-work.js';
import type { Candidate, Outcome, Receipt } from '../../memory/records/candidate.js';
import type { CloseAction } from '../../memory/vocabulary.js';
import type { Workspace } from '../../workspace.js';
import { isTranslating } from '../is-translating.js';

export type Ruling = Omit<Outcome, 'claim'>;

/** Its id follows from the candidate, so two processes that rule alike get one receipt. */
export function request(
  { settings }: Workspace,
  candidate: Candidate,
  reason: string,
  decision: Decision,
): DecisionRequest {
  return {
    requestId: requestIdOf(candidate),
    candidateId: candidate.id,
    decider: 'policy',
    reason,
    decision,
    translated: isTranslating(settings.language),
  };
}

export function requestIdOf({ id }: Candidate): string {
  return `policy:${id}`;
}

export function close(
  unit: UnitOfWork<Workspace>,
  candidate: Candidate,
  action: CloseAction,
  reason: string,
): Promise<Receipt> {
  return applyInUnit(unit, request(unit.binding, candidate, reason, { kind: 'close', action }));
}

export async function hold(unit: UnitOfWork, candidate: Candidate, reason: string): Promise<Ruling> {
  await setAsideInUnit(unit, candidate.id, 'held', reason);
  return held(candidate, reason);
}

export function held({ id }: Candidate, reason: string): Ruling {
  return { candidateId: id, action: 'held', reason, affected: [], surfaceDirty: false };
}
