import { z } from 'zod';
import { presenter, requireMemory } from '../../ledger/memories.js';
import { requireRecord } from '../../ledger/records.js';
import type { Memory } from '../../memory/records/memory.js';
import type { ToolContext } from './tool-context.js';
import { nextPage, positionIn } from './tool-cursor.js';
import type { ToolInput, ToolOutput } from './tool-schemas.js';
import { toWireQuote, toWireRef } from './wire-names.js';

/** A memory that is often repeated must not fill an agent's context. */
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
