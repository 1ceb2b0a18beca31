import { loadCandidates, waitingCandidateIds } from '../../ledger/candidates.js';
import type { Candidate } from '../../memory/records/candidate.js';
import { readReviewItem } from '../review/review-items.js';
import { jobAtHand, type ToolContext } from './tool-context.js';
import type { ToolInput, ToolOutput } from './tool-schemas.js';
import { toWireQuote, toWireRef } from './wire-names.js';

/** A job shows what is left of its batch. Outside one, stale proposals are listed too, to be reread. */
export async function listCandidates(
  context: ToolContext,
  { limit }: ToolInput<'MemoryStagingList'>,
): Promise<ToolOutput<'MemoryStagingList'>> {
  const { workspace } = context;
  const { job, taken } = await jobAtHand(context);
  const ids =
    job?.input.candidate_ids ??
    (await waitingCandidateIds(workspace, {
      statuses: ['pending', 'stale'],
      limit: limit + 1 + taken.length,
    }));
  const waiting = (await loadCandidates(workspace, ids)).filter(
    ({ id, status }) => !taken.includes(id) && (status === 'pending' || (status === 'stale' && !job)),
  );
  return { items: waiting.slice(0, limit).map(summarise), has_more: waiting.length > limit };
}

export async function readCandidate(
  { workspace }: ToolContext,
  { candidate_id }: ToolInput<'MemoryStagingRead'>,
): Promise<ToolOutput<'MemoryStagingRead'>> {
  const item = await readReviewItem(workspace, candidate_id);
  const { status, scope, producer, draft } = item;
  const related = [
    ['repeats', item.repeats ? [item.repeats] : []],
    ['replaces', item.replaces],
    ['contradicts', item.contradicts],
  ] as const;
  return {
    ...summarise(item),
    status,
    scope,
    producer,
    body_md: draft.body,
    why_useful: draft.whyUseful,
    entity: draft.entity,
    predicate: draft.predicate,
    value: draft.value,
    valid_at: draft.validAt,
    evidence: item.evidence.map((evidence) => ({ ...toWireQuote(evidence), context: evidence.context })),
    derived_from: item.derivedFrom.map(toWireRef),
    related_memory: related.flatMap(([relation, memories]) =>
      memories.map(({ id, changeId, claim }) => ({ relation, memory_id: id, change_id: changeId, claim })),
    ),
  };
}

function summarise({
  id,
  draft,
  proposal,
  createdAt,
}: Candidate): ToolOutput<'MemoryStagingList'>['items'][number] {
  return {
    candidate_id: id,
    kind: draft.kind,
    claim: draft.claim,
    ...(proposal && {
      change_proposal: {
        intent: proposal.intent,
        memory_id: proposal.memoryId,
        expected_change_id: proposal.expectedChangeId,
        change_reason: proposal.changeReason,
      },
    }),
    created_at: createdAt,
  };
}
