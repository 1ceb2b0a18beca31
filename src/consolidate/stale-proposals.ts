import { applyCandidate, storedReceipt } from '../ledger/apply-candidate.js';
import { type Binding, transact } from '../ledger/binding.js';
import type { DecisionRequest } from '../ledger/decision.js';
import { citedEpisodes } from '../ledger/plan-change.js';
import { requireRecord } from '../ledger/records.js';
import { stageCandidate } from '../ledger/staging.js';
import { UnitOfWork } from '../ledger/unit-of-work.js';
import { hasCode } from '../memory/errors.js';
import type { Candidate, NewCandidate, Proposal, Receipt } from '../memory/records/candidate.js';
import { stateAfter } from '../memory/vocabulary.js';
import type { Workspace } from '../workspace.js';

/** Whether a proposal's memory has changed since it was made. */
export async function isOutdated(binding: Binding, { proposal }: Candidate): Promise<boolean> {
  if (!proposal) return false;
  return (await requireRecord(binding, proposal.memoryId)).head.id !== proposal.expectedChangeId;
}

/**
 * Closes an outdated proposal as invalid. If it could still apply, a fresh candidate is staged against the memory as it
 * is now. A person or an agent must judge that one, since the policy would apply it without looking at what changed.
 */
export function rereadProposal(
  workspace: Workspace,
  candidate: Candidate,
  request: Pick<DecisionRequest, 'requestId' | 'decider'> & Partial<DecisionRequest>,
): Promise<Receipt & { freshCandidateId?: string }> {
  return transact(workspace, async (binding) => {
    const closing: DecisionRequest = {
      candidateId: candidate.id,
      reason: 'The memory changed after this was proposed.',
      decision: { kind: 'close', action: 'invalid' },
      ...request,
    };
    const replayed = await storedReceipt(binding, closing);
    if (replayed) return replayed;
    const receipt = await applyCandidate(binding, closing);
    const fresh = candidate.proposal && (await freshCandidate(binding, candidate, candidate.proposal));
    if (!fresh) return receipt;
    const agentsDecide = ['agent', 'external'].includes(workspace.settings.decider);
    const hold =
      request.decider === 'person' || !agentsDecide ? 'It was proposed before the latest change.' : undefined;
    return { ...receipt, freshCandidateId: (await stageCandidate(binding, { ...fresh, hold })).id };
  });
}

async function freshCandidate(
  binding: Binding,
  candidate: Candidate,
  proposal: Proposal,
): Promise<NewCandidate | undefined> {
  const { head } = await requireRecord(binding, proposal.memoryId);
  try {
    stateAfter(proposal.intent, head.state);
    await citedEpisodes(new UnitOfWork(binding), candidate);
  } catch (error) {
    if (hasCode(error, 'invalid_state_transition', 'invalid_evidence')) return undefined;
    throw error;
  }
  const { producer, draft, evidence, follows, derivedFrom } = candidate;
  const isRevision = proposal.intent === 'revise';
  if (isRevision && draft.claim === head.statement.claim) return undefined;
  return {
    producer,
    draft: isRevision ? draft : head.statement,
    evidence,
    follows,
    derivedFrom,
    proposal: { ...proposal, expectedChangeId: head.id },
  };
}
