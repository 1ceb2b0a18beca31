import {
  loadCandidates,
  readReceipt,
  requireCandidate,
  waitingCandidateIds,
} from '../../ledger/candidates.js';
import { loadMemories } from '../../ledger/memories.js';
import { decodeCursor, encodeCursor } from '../../ledger/paging.js';
import { UnitOfWork } from '../../ledger/unit-of-work.js';
import type { Candidate } from '../../memory/records/candidate.js';
import { nameSchema } from '../../memory/records/episode.js';
import type { Memory, Page } from '../../memory/records/memory.js';
import { type ReviewItem, waitingStatuses } from '../../memory/records/review.js';
import { type Workspace, withoutModel } from '../../workspace.js';
import { Placer } from '../policy/apply-placed.js';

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
  // Looking costs no language-model call.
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
