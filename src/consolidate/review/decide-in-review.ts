import { randomUUID } from 'node:crypto';
import { applyCandidate } from '../../ledger/apply-candidate.js';
import { transact } from '../../ledger/binding.js';
import { requireCandidate } from '../../ledger/candidates.js';
import { type DecisionRequest, proposedDecision } from '../../ledger/decision.js';
import { reworded } from '../../ledger/plan-change.js';
import { loadRegistry } from '../../ledger/predicates.js';
import { requireRecord } from '../../ledger/records.js';
import { setAside } from '../../ledger/staging.js';
import { markDue } from '../../ledger/work/queue.js';
import { SedimentError } from '../../memory/errors.js';
import type { Candidate } from '../../memory/records/candidate.js';
import type { ReviewDecision, ReviewOutcome } from '../../memory/records/review.js';
import type { Workspace } from '../../workspace.js';
import { applyPlaced } from '../policy/apply-placed.js';
import { chooseDecision } from '../policy/choose-decision.js';
import { isOutdated, reread } from './reread.js';
import { reword } from './reword.js';

type Asking = Pick<DecisionRequest, 'requestId' | 'candidateId' | 'decider'>;
type Applying = Extract<ReviewDecision, { action: 'apply' }>;
type Closing = Exclude<ReviewDecision, { action: 'apply' | 'reread' }>;

/** A person's decision. It may overrule a doubt that held the candidate, but no rule of evidence, trust or state. */
export async function decideInReview(
  workspace: Workspace,
  candidateId: string,
  decision: ReviewDecision,
): Promise<ReviewOutcome> {
  const candidate = await requireCandidate(workspace, candidateId);
  if (candidate.status === 'resolved')
    throw new SedimentError('candidate_resolved', `Candidate ${candidateId} has been decided already.`);
  const asking: Asking = { requestId: `person:${randomUUID()}`, candidateId, decider: 'person' };

  if (decision.action === 'reread') {
    if (!(await isOutdated(workspace, candidate)))
      throw new SedimentError(
        'invalid_state_transition',
        `Candidate ${candidateId} is not a stale proposal.`,
      );
    return { ...(await reread(workspace, candidate, asking)), claim: candidate.draft.claim };
  }
  const outcome = await (decision.action === 'apply'
    ? apply(workspace, candidate, asking, decision)
    : close(workspace, candidate, asking, decision));
  if (outcome.surfaceDirty) await transact(workspace, markDue);
  return outcome;
}

async function apply(
  workspace: Workspace,
  candidate: Candidate,
  asking: Asking,
  { claim, kind, reason = 'Applied in review.' }: Applying,
): Promise<ReviewOutcome> {
  const isReworded = claim !== undefined || kind !== undefined;
  if (isReworded && (candidate.proposal?.intent ?? 'revise') !== 'revise')
    throw new SedimentError(
      'invalid_input',
      `A proposal to ${candidate.proposal?.intent} has no words to change.`,
    );
  if (await isOutdated(workspace, candidate)) {
    const message = `Memory ${candidate.proposal?.memoryId} has changed since this was proposed.`;
    await setAside(workspace, candidate.id, 'stale', message);
    throw new SedimentError('change_conflict', `${message} Reread the candidate, or close it.`);
  }

  const proposed = proposedDecision(candidate, reason);
  const decision = { ...proposed, memory: { ...proposed.memory, claim, kind } };
  // An insight's words are drawn from its sources, whoever polishes them.
  const isOwnWording =
    claim !== undefined && claim !== candidate.draft.claim && candidate.producer !== 'upkeep';
  const own = isOwnWording ? await reword(workspace, candidate, claim) : undefined;
  const read = own?.candidate ?? candidate;
  const worded = { ...read, draft: reworded(read.draft, decision, await loadRegistry(workspace)) };
  const receipt = await applyPlaced(workspace, worded, async (placement, unit) => {
    // A repeat confirms what is known, as it would have without the review.
    const chosen = await chooseDecision(unit, isReworded ? { ...worded, confirms: null } : worded, placement);
    const rewording = own && {
      draft: read.draft,
      follows: read.follows,
      evidence: await own.cite(unit.binding),
    };
    return {
      ...asking,
      reason,
      rewording,
      decision:
        chosen.decision.kind === 'close' ? chosen.decision : { ...decision, target: chosen.decision.target },
    };
  });
  return { ...receipt, claim: worded.draft.claim };
}

async function close(
  workspace: Workspace,
  candidate: Candidate,
  asking: Asking,
  { action, reason, memoryId }: Closing,
): Promise<ReviewOutcome> {
  const affected =
    memoryId === undefined
      ? []
      : [{ memoryId, changeId: (await requireRecord(workspace, memoryId)).head.id }];
  const request: DecisionRequest = { ...asking, reason, decision: { kind: 'close', action, affected } };
  const receipt = await (action === 'duplicate'
    ? applyPlaced(workspace, candidate, () => request)
    : applyCandidate(workspace, request));
  return { ...receipt, claim: candidate.draft.claim };
}
