import { randomUUID } from 'node:crypto';
import { applyCandidate } from '../ledger/apply-candidate.js';
import { nowMs, transact } from '../ledger/binding.js';
import { loadCandidates, readReceipt, requireCandidate, waitingCandidateIds } from '../ledger/candidates.js';
import { type DecisionRequest, proposedDecision } from '../ledger/decision.js';
import { addEpisodes } from '../ledger/episodes/add-episodes.js';
import { loadEpisodes } from '../ledger/episodes/read-episodes.js';
import { loadMemories, requireMemory } from '../ledger/memories.js';
import { decodeCursor, encodeCursor } from '../ledger/paging.js';
import { reworded } from '../ledger/plan-change.js';
import { loadRegistry } from '../ledger/predicates.js';
import { readRecords, requireRecord } from '../ledger/records.js';
import { completeDraft, setAside } from '../ledger/staging.js';
import { UnitOfWork } from '../ledger/unit-of-work.js';
import { markDue } from '../ledger/work/queue.js';
import { SedimentError } from '../memory/errors.js';
import { type Candidate, hasNewWords, type Outcome } from '../memory/records/candidate.js';
import { type Episode, nameSchema } from '../memory/records/episode.js';
import type { Memory, Page } from '../memory/records/memory.js';
import {
  type ReviewDecision,
  type ReviewItem,
  type ReviewOutcome,
  waitingStatuses,
} from '../memory/records/review.js';
import { changesOnlyValue, staysOnTopic } from '../memory/rules/comparison.js';
import { toIso } from '../memory/time.js';
import { type Workspace, withoutModel } from '../workspace.js';
import { amend, asRevision, speakerOf } from './amend.js';
import { chooseDecision } from './decide.js';
import { applyPlaced } from './decide-batch.js';
import { readLocally } from './explicit-drafts.js';
import { previewEpisode } from './explicit-writes.js';
import { Placer } from './placement.js';
import { isOutdated, rereadProposal } from './stale-proposals.js';

interface ReviewFilter {
  statuses?: (typeof waitingStatuses)[number][];
  limit: number;
  cursor?: string;
}

export async function listReviewItems(
  workspace: Workspace,
  { statuses, limit, cursor }: ReviewFilter,
): Promise<Page<ReviewItem>> {
  const ids = await waitingCandidateIds(workspace, {
    statuses: statuses?.length ? statuses : [...waitingStatuses],
    limit: limit + 1,
    after: cursor === undefined ? undefined : decodeCursor(cursor, nameSchema),
  });
  const items: ReviewItem[] = [];
  for (const candidate of await loadCandidates(workspace, ids.slice(0, limit)))
    items.push(await toReviewItem(workspace, candidate));
  return { items, nextCursor: ids.length > limit ? encodeCursor(ids[limit - 1]) : null };
}

export async function readReviewItem(workspace: Workspace, id: string): Promise<ReviewItem> {
  return toReviewItem(workspace, await requireCandidate(workspace, id));
}

async function toReviewItem(workspace: Workspace, candidate: Candidate): Promise<ReviewItem> {
  const one = async (id: string | undefined): Promise<Memory | null> =>
    (await loadMemories(workspace, id === undefined ? [] : [id]))[0] ?? null;
  const current = async (ids: string[]): Promise<Memory[]> =>
    (await loadMemories(workspace, [...new Set(ids)])).filter((memory) => memory.current);

  const target = await one(candidate.proposal?.memoryId);
  if (candidate.status === 'resolved') {
    const receipt = (await readReceipt(workspace, candidate.id)) ?? null;
    return { ...candidate, target, repeats: null, replaces: [], contradicts: [], receipt };
  }
  // Listing candidates must not spend language-model calls, so only the local engine is used.
  const { repeats, supersedes, contradicts } = await new Placer(withoutModel(workspace)).placeAlone(
    new UnitOfWork(workspace),
    candidate,
  );
  return {
    ...candidate,
    target,
    repeats: await one(candidate.confirms ?? repeats?.memoryId),
    replaces: await current([...candidate.follows, ...supersedes]),
    contradicts: await current(contradicts),
    receipt: null,
  };
}

type RequestHeader = Pick<DecisionRequest, 'requestId' | 'candidateId' | 'decider'>;
type ApplyAction = Extract<ReviewDecision, { action: 'apply' }>;
type CloseAction = Exclude<ReviewDecision, { action: 'apply' | 'reread' }>;

/** A person's decision. It may overrule a doubt that held the candidate, but no rule of evidence, trust or state. */
export async function decideInReview(
  workspace: Workspace,
  candidateId: string,
  decision: ReviewDecision,
): Promise<ReviewOutcome> {
  const candidate = await requireCandidate(workspace, candidateId);
  if (candidate.status === 'resolved')
    throw new SedimentError('candidate_resolved', `Candidate ${candidateId} has been decided already.`);
  const header: RequestHeader = { requestId: `person:${randomUUID()}`, candidateId, decider: 'person' };

  if (decision.action === 'reread') {
    if (!(await isOutdated(workspace, candidate)))
      throw new SedimentError(
        'invalid_state_transition',
        `Candidate ${candidateId} is not a stale proposal.`,
      );
    return { ...(await rereadProposal(workspace, candidate, header)), claim: candidate.draft.claim };
  }
  const outcome = await (decision.action === 'apply'
    ? apply(workspace, candidate, header, decision)
    : close(workspace, candidate, header, decision));
  if (outcome.surfaceDirty) await transact(workspace, markDue);
  return outcome;
}

async function apply(
  workspace: Workspace,
  candidate: Candidate,
  header: RequestHeader,
  { claim, kind, reason = 'Applied in review.' }: ApplyAction,
): Promise<ReviewOutcome> {
  const isReworded = claim !== undefined || kind !== undefined;
  if (isReworded && !hasNewWords(candidate))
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
  // A reworded insight still rests on its sources, and doesn't become the person's own statement.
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
      ...header,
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
  header: RequestHeader,
  { action, reason, memoryId }: CloseAction,
): Promise<ReviewOutcome> {
  const affected =
    memoryId === undefined
      ? []
      : [{ memoryId, changeId: (await requireRecord(workspace, memoryId)).head.id }];
  const request: DecisionRequest = { ...header, reason, decision: { kind: 'close', action, affected } };
  const receipt = await (action === 'duplicate'
    ? applyPlaced(workspace, candidate, () => request)
    : applyCandidate(workspace, request));
  return { ...receipt, claim: candidate.draft.claim };
}

interface Reworded {
  /** The candidate with the person's wording. */
  candidate: Candidate;
  /** Stores the person's words, inside the decision's transaction, and gives the evidence with them first. */
  cite(transaction: Workspace): Promise<Candidate['evidence']>;
}

/** Extracts the entity and value from a claim that a person reworded in review, as is done for a correction. */
async function reword(workspace: Workspace, candidate: Candidate, claim: string): Promise<Reworded> {
  const { draft: old, evidence, scope } = candidate;
  const speaker = await speakerOf(workspace, old, evidence);
  // The rewording keeps the original's time. If it were dated now, an old value would replace newer ones.
  const at = evidence.find(({ context }) => !context)?.at ?? toIso(nowMs(workspace));
  const reviewer: Workspace = { ...workspace, scope, speaker, writer: 'person' };
  const episode = await previewEpisode(reviewer, { text: claim, at }, 'claim');
  const { text } = episode;
  const read = asRevision(old, await readLocally({ ...workspace, speaker }, episode), episode).draft;
  const { entity, predicate, cardinality, body, whyUseful, personal } = old;
  const attribute =
    read.predicate === undefined && changesOnlyValue(old, text) ? { entity, predicate, cardinality } : {};
  const draft = completeDraft(
    { body, whyUseful, personal, ...read, ...attribute, kind: old.kind, claim: text },
    await loadRegistry(workspace),
  );
  const follows = (await readRecords(workspace, candidate.follows))
    .filter(({ head }) => staysOnTopic(old.claim, text, head.statement.claim))
    .map(({ row }) => row.id);

  return {
    candidate: { ...candidate, draft, follows, producer: 'person' },
    async cite(transaction) {
      const message = { role: 'user', name: speaker, content: text, at } as const;
      const { episodeIds } = await addEpisodes({ ...transaction, scope }, [message], { extract: false });
      const [stored] = await loadEpisodes(transaction, episodeIds);
      const { id, externalId, conversation, origin, text: quote } = stored as Episode;
      const own = { episodeId: id, externalId, conversation, origin, quote, speaker: speaker ?? null, at };
      return [{ ...own, start: 0, end: quote.length, context: false }, ...evidence];
    },
  };
}

/** Retracts the memories that dispute this one. */
export async function settleDispute(
  workspace: Workspace,
  memoryId: string,
  reason = `A dispute was settled in favour of ${memoryId}.`,
): Promise<Outcome[]> {
  const { disputedWith } = await requireMemory(workspace, memoryId);
  if (disputedWith.length === 0)
    throw new SedimentError('invalid_state_transition', `Memory ${memoryId} is not in dispute.`);
  const outcomes: Outcome[] = [];
  for (const rivalId of disputedWith)
    outcomes.push(await amend(workspace, rivalId, { intent: 'retract', reason }));
  return outcomes;
}
