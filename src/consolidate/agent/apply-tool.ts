import { applyCandidate, storedReceipt } from '../../ledger/apply-candidate.js';
import { transact } from '../../ledger/binding.js';
import { requireCandidate } from '../../ledger/candidates.js';
import type { ApplyDecision, Decision, DecisionRequest } from '../../ledger/decision.js';
import { claimKeyOf } from '../../ledger/keys.js';
import { selectFrom } from '../../ledger/queries.js';
import { isCurrent, readRecords } from '../../ledger/records.js';
import { setAside } from '../../ledger/staging.js';
import type { UnitOfWork } from '../../ledger/unit-of-work.js';
import { markDue } from '../../ledger/work/queue.js';
import { idsOf } from '../../memory/collections.js';
import { hasCode, SedimentError } from '../../memory/errors.js';
import type { Candidate, Receipt } from '../../memory/records/candidate.js';
import { contentStems } from '../../memory/text/spans.js';
import { embedClaims } from '../../recall/similar-memories.js';
import { isTranslating, type Workspace } from '../../workspace.js';
import { screenCandidate } from '../decide.js';
import { applyPlaced } from '../decide-batch.js';
import { denies, ENGLISH, withoutName } from '../extraction/checks/wording.js';
import { isOutdated, rereadProposal } from '../stale-proposals.js';
import { currentJob, type ToolContext } from './jobs.js';
import { fromWireRef, type ToolInput, type ToolOutput, toWireRef } from './tool-schemas.js';

type Input = ToolInput<'MemoryApplyCandidate'>;

export async function applyTool(
  context: ToolContext,
  input: Input,
): Promise<ToolOutput<'MemoryApplyCandidate'>> {
  const { workspace, jobId } = context;
  await requireCandidate(workspace, input.candidate_id);
  const request: DecisionRequest = {
    // A model reuses request ids from job to job, so they are prefixed with the job's.
    requestId: `${jobId ?? 'agent'}:${input.request_id}`,
    candidateId: input.candidate_id,
    decider: 'agent',
    reason: input.reason,
    decision: toDecision(input.decision),
    translated: isTranslating(workspace.settings.language),
  };
  const { action, affected, surfaceDirty } =
    (await storedReceipt(workspace, request)) ?? (await decide(context, request));
  return {
    action,
    affected_memory: affected.map((ref) => ({ ...toWireRef(ref), operation: ref.operation })),
    surface_dirty: surfaceDirty,
  };
}

async function decide(context: ToolContext, request: DecisionRequest): Promise<Receipt> {
  const { workspace } = context;
  const candidate = await requireCandidate(workspace, request.candidateId);
  // The ledger handles these: it gives the receipt if an identical request has just been applied, and otherwise
  // refuses.
  if (candidate.status === 'resolved' || candidate.status === 'held')
    return applyCandidate(workspace, request);
  const inJob = await checkJob(context, candidate);
  checkReason(request);
  await screen(workspace, candidate, request.decision, inJob);
  try {
    const receipt = await applyDecision(context, candidate, request);
    // Outside a job, no result will rebuild the surface, so the next consolidation must.
    if (receipt.surfaceDirty && !inJob) await transact(workspace, markDue);
    return receipt;
  } catch (error) {
    if (hasCode(error, 'needs_review')) {
      await setAside(workspace, candidate.id, 'held', error.message);
      throw new SedimentError('needs_review', `${error.message} It is held for a person; go on to the next.`);
    }
    if (hasCode(error, 'change_conflict') && candidate.proposal)
      await setAside(workspace, candidate.id, 'stale', error.message);
    throw error;
  }
}

async function applyDecision(
  { workspace, signal }: ToolContext,
  candidate: Candidate,
  request: DecisionRequest,
): Promise<Receipt> {
  const { decision } = request;
  if (decision.kind === 'apply') {
    const { draft } = candidate;
    const { claim = draft.claim, body = draft.body } = decision.memory;
    if (claim !== draft.claim && !request.translated) checkRewording(candidate, claim);
    if (body && body !== draft.body && !request.translated) checkRewording(candidate, body);
    // The original draft is placed, since it has the attribute and the value. The vector is that of the agent's
    // wording.
    const [embedded] = await embedClaims(workspace, [claim], signal);
    const unlessCopy = async (
      _placement: unknown,
      { binding: workspace }: UnitOfWork<Workspace>,
    ): Promise<DecisionRequest> => {
      if (!(await storedReceipt(workspace, request))) await refuseCopy(workspace, candidate, decision);
      return request;
    };
    return applyPlaced(workspace, candidate, unlessCopy, { embedded, signal });
  }
  if (decision.action === 'duplicate') return applyPlaced(workspace, candidate, () => request, { signal });
  const isReread = decision.action === 'invalid' && (await isOutdated(workspace, candidate));
  return isReread ? rereadProposal(workspace, candidate, request) : applyCandidate(workspace, request);
}

/** Whether the candidate is being decided within a job. It refuses one that isn't this agent's to decide now. */
async function checkJob(context: ToolContext, { id, status }: Candidate): Promise<boolean> {
  const { job, taken } = await currentJob(context);
  if (taken.includes(id))
    throw new SedimentError('job_conflict', `Another agent's job has taken candidate ${id}.`);
  if (!job) return false;
  if (!job.input.candidate_ids.includes(id))
    throw new SedimentError('job_conflict', `Candidate ${id} is not in the batch of the open job.`);
  if (status === 'stale')
    throw new SedimentError(
      'change_conflict',
      `Candidate ${id} is a stale proposal. Leave it for a later reread.`,
    );
  return true;
}

function checkReason({ reason, decision }: DecisionRequest): void {
  const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}]/gu, '');
  if (decision.kind === 'close' && lettersOf(decision.action).startsWith(lettersOf(reason)))
    throw new SedimentError('invalid_input', `input.reason: say why it is ${decision.action}.`);
}

/** A job's candidates were screened when it began, but `accept` has not seen an agent's rewording. */
async function screen(
  workspace: Workspace,
  candidate: Candidate,
  decision: Decision,
  inJob: boolean,
): Promise<void> {
  const { draft } = candidate;
  const {
    kind = draft.kind,
    claim = draft.claim,
    body = draft.body,
  } = decision.kind === 'apply' ? decision.memory : draft;
  if (inJob && kind === draft.kind && claim === draft.claim && body === draft.body) return;
  const screened = await screenCandidate(workspace, { ...candidate, draft: { ...draft, kind, claim, body } });
  if (screened)
    throw new SedimentError(
      screened.action === 'held' ? 'needs_review' : 'candidate_resolved',
      screened.reason,
    );
}

async function refuseCopy(
  workspace: Workspace,
  { scope, draft }: Candidate,
  { target, memory }: ApplyDecision,
): Promise<void> {
  if (target.kind !== 'create') return;
  const rows = await selectFrom(workspace, 'memories')
    .select('id')
    .where('scope', '=', scope)
    .where('claimKey', '=', claimKeyOf(memory.claim ?? draft.claim))
    .execute();
  const same = (await readRecords(workspace, idsOf(rows))).find(
    (record) => isCurrent(record) && record.head.statement.validAt === draft.validAt,
  );
  if (same) {
    throw new SedimentError(
      'candidate_decision_conflict',
      `Memory ${same.row.id} at ${same.head.id} says exactly this. Close the candidate as its duplicate.`,
    );
  }
}

function toDecision(decision: Input['decision']): Decision {
  if (decision.kind === 'close')
    return { kind: 'close', action: decision.action, affected: decision.affected_memory?.map(fromWireRef) };
  const { target, memory } = decision;
  return {
    kind: 'apply',
    target:
      target.kind === 'create'
        ? target
        : { kind: 'revise', memoryId: target.memory_id, expectedChangeId: target.expected_change_id },
    memory: {
      kind: memory.kind,
      state: memory.state,
      claim: memory.claim,
      body: memory.body_md,
      whyUseful: memory.why_useful,
      changeReason: memory.change_reason,
      derivedFrom: memory.derived_from?.map(fromWireRef),
    },
  };
}

/** An agent's rewording keeps the candidate's evidence, so it must stay on that topic and not negate it. */
function checkRewording({ draft, evidence }: Candidate, words: string): void {
  if (denies(draft.claim, words) || denies(words, draft.claim)) {
    throw new SedimentError('needs_review', "The agent's wording differs from the draft in a negation.");
  }
  const source = [draft.claim, ...evidence.map(({ quote }) => quote)].join('\n');
  // A translation has no words in common with its source.
  if (!ENGLISH.test(source) || !ENGLISH.test(words)) return;
  const known = contentStems(source);
  const own = [...contentStems(withoutName(words, draft.entity))];
  if (own.length > 0 && !own.some((stem) => known.has(stem))) {
    throw new SedimentError('needs_review', "The agent's wording has nothing in common with the evidence.");
  }
}
