import { z } from 'zod';
import { readRevision, visibleScopes } from '../../ledger/binding.js';
import { loadCandidates, waitingCandidateIds } from '../../ledger/candidates.js';
import { digest } from '../../ledger/keys.js';
import { listMemories, passes } from '../../ledger/listings.js';
import { loadMemories, presenter, requireMemory } from '../../ledger/memories.js';
import { decodeCursor, encodeCursor } from '../../ledger/paging.js';
import { requireRecord } from '../../ledger/records.js';
import { listScopes } from '../../ledger/surfaces.js';
import { interleave } from '../../memory/collections.js';
import { SedimentError } from '../../memory/errors.js';
import type { Candidate } from '../../memory/records/candidate.js';
import type { Memory } from '../../memory/records/memory.js';
import { embedClaims, similarMemories } from '../../recall/similar-memories.js';
import type { Workspace } from '../../workspace.js';
import { readReviewItem } from '../review.js';
import { currentJob, type ToolContext } from './jobs.js';
import { type ToolInput, type ToolOutput, toWireQuote, toWireRef } from './tool-schemas.js';

/** A job shows what is left of its batch. Outside one, stale proposals are listed too, to be reread. */
export async function listCandidates(
  context: ToolContext,
  { limit }: ToolInput<'MemoryStagingList'>,
): Promise<ToolOutput<'MemoryStagingList'>> {
  const { workspace } = context;
  const { job, taken } = await currentJob(context);
  const ids =
    job?.input.candidate_ids ??
    (await waitingCandidateIds(workspace, {
      statuses: ['pending', 'stale'],
      limit: limit + 1 + taken.length,
    }));
  const waiting = (await loadCandidates(workspace, ids)).filter(
    ({ id, status }) => !taken.includes(id) && (status === 'pending' || (status === 'stale' && !job)),
  );
  return { items: waiting.slice(0, limit).map(toCandidateSummary), has_more: waiting.length > limit };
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
    ...toCandidateSummary(item),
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

function toCandidateSummary({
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

/** A memory that is often repeated has many quotes, which would fill the agent's context. */
const QUOTES_SHOWN = 5;

export async function readMemory(
  { workspace }: ToolContext,
  { memory_id, change_id }: ToolInput<'SubjektivMemoryRead'>,
): Promise<ToolOutput<'SubjektivMemoryRead'>> {
  const head = await requireMemory(workspace, memory_id);
  const memory = change_id === undefined ? head : await requireMemory(workspace, memory_id, change_id);
  return {
    ...toChange(memory),
    current_change_id: head.changeId,
    superseded_by: head.supersededBy ?? undefined,
    evidence: memory.evidence.slice(0, QUOTES_SHOWN).map(toWireQuote),
  };
}

export async function listChanges(
  { workspace }: ToolContext,
  { memory_id, limit, cursor }: ToolInput<'SubjektivMemoryListChanges'>,
): Promise<ToolOutput<'SubjektivMemoryListChanges'>> {
  const record = await requireRecord(workspace, memory_id);
  const listing = { request: memory_id, version: record.head.id };
  const start = positionIn(listing, cursor, z.int().min(0)) ?? 0;
  const end = start + limit;
  const present = await presenter(workspace, [record]);
  const changes = record.changes.toReversed().slice(start, end);
  return {
    items: changes.map((change) => toChange(present(record, change))),
    ...nextPage(listing, end < record.changes.length ? end : null),
  };
}

function toChange(memory: Memory): ToolOutput<'SubjektivMemoryListChanges'>['items'][number] {
  return {
    memory_id: memory.id,
    change_id: memory.changeId,
    previous_change_id: memory.previousChangeId,
    kind: memory.kind,
    state: memory.state,
    claim: memory.claim,
    body_md: memory.body,
    why_useful: memory.whyUseful,
    change_reason: memory.changeReason,
    basis: memory.basis,
    source_candidate_ids: memory.sourceCandidateIds,
    derived_from: memory.derivedFrom.map(toWireRef),
    created_at: memory.recordedAt,
  };
}

/** How many hits each scope gives. Vector search returns something however unrelated, so it gets few. */
const BY_KEYWORD = 300;
const BY_VECTOR = 10;
const EXCERPT_LENGTH = 200;

export async function queryMemories(
  { workspace }: ToolContext,
  { query = '', kinds, states, limit, cursor }: ToolInput<'SubjektivMemoryQuery'>,
): Promise<ToolOutput<'SubjektivMemoryQuery'>> {
  const listing = { request: [query, kinds, states], version: await readRevision(workspace) };
  const filter = { kinds, states, limit };
  if (query.trim() === '') {
    const page = await listMemories(workspace, {
      ...filter,
      cursor: positionIn(listing, cursor, z.string()),
    });
    return { items: page.items.map(toMemorySummary), ...nextPage(listing, page.nextCursor) };
  }
  const start = positionIn(listing, cursor, z.int().min(0)) ?? 0;
  const end = start + limit;
  const found = (await search(workspace, query)).filter((memory) => passes(memory, filter));
  return {
    items: found.slice(start, end).map(toMemorySummary),
    ...nextPage(listing, end < found.length ? end : null),
  };
}

/** Unlike recall, this reaches retracted memories, which a decider must see in order not to revive them. */
async function search(workspace: Workspace, text: string): Promise<Memory[]> {
  const [embedded] = await embedClaims(workspace, [text]);
  const rankings: string[][] = [];
  for (const scope of visibleScopes(workspace) ?? (await listScopes(workspace))) {
    const { byKeyword, byVector } = await similarMemories(workspace, {
      text,
      scope,
      embedded,
      limit: BY_KEYWORD,
    });
    rankings.push(
      byKeyword,
      byVector.slice(0, BY_VECTOR).map(({ id }) => id),
    );
  }
  return loadMemories(workspace, interleave(rankings));
}

function toMemorySummary(memory: Memory): ToolOutput<'SubjektivMemoryQuery'>['items'][number] {
  const { id, changeId, kind, state, claim, body, evidence, recordedAt, supersededBy } = memory;
  return {
    id,
    change_id: changeId,
    kind,
    state,
    claim,
    excerpt: (body ?? evidence[0]?.quote ?? '').slice(0, EXCERPT_LENGTH).toWellFormed(),
    updated_at: recordedAt,
    ...(supersededBy !== null && { superseded_by: supersededBy }),
  };
}

/** What a cursor is valid for: one request, and one version of the data. */
interface Listing {
  request: unknown;
  version: string | number;
}

/** The paging fields of an answer. `position` is null on the last page. */
function nextPage(listing: Listing, position: unknown): { next_cursor?: string; has_more: boolean } {
  if (position === null) return { has_more: false };
  return { next_cursor: encodeCursor([keyOf(listing), listing.version, position]), has_more: true };
}

/** Pages from before and after a change would skip or repeat items, so a cursor lasts only until one. */
function positionIn<Position>(
  listing: Listing,
  cursor: string | undefined,
  schema: z.ZodType<Position>,
): Position | undefined {
  if (!cursor) return undefined;
  const [key, version, position] = decodeCursor(cursor, z.tuple([z.string(), z.unknown(), schema]));
  if (key !== keyOf(listing)) throw new SedimentError('invalid_input', 'cursor: it is from another request.');
  if (version !== listing.version)
    throw new SedimentError(
      'stale_cursor',
      'Memory has changed since that page. Start again without a cursor.',
    );
  return position as Position;
}

function keyOf({ request }: Listing): string {
  return digest(JSON.stringify(request)).slice(0, 8);
}
