import type { SelectQueryBuilder } from 'kysely';
import { groupBy, idsOf } from '../memory/collections.js';
import { SedimentError } from '../memory/errors.js';
import type { Candidate } from '../memory/records/candidate.js';
import type { Memory } from '../memory/records/memory.js';
import { nameKey } from '../memory/records/statement.js';
import { bySaying } from '../memory/rules/series.js';
import { maturityOf, strengthOf, vitalityOf } from '../memory/rules/strength.js';
import { DAY_MS, toIso } from '../memory/time.js';
import { ALL_SCOPES, type Basis, GLOBAL_SCOPE } from '../memory/vocabulary.js';
import type { Database } from '../storage/dialect.js';
import { inChunks } from '../storage/in-chunks.js';
import type { SignalRow, Tables } from '../storage/tables.js';
import { type Binding, nowMs } from './binding.js';
import { type Citation, toEvidence, toMoment } from './citations.js';
import { attributeKeyOf } from './keys.js';
import { joinOn, selectFrom } from './queries.js';
import {
  type Change,
  conflictingIds,
  isCurrent,
  type MemoryRecord,
  readRecords,
  requireRecord,
  type View,
} from './records.js';

export type { View };

/** The memories that the binding may see, in the order of `ids`, as they stand in the view. */
export async function loadMemories(binding: Binding, ids: string[], view: View = {}): Promise<Memory[]> {
  const records = await readRecords(binding, ids, view);
  const present = await presenter(binding, records, view);
  return records.map((record) => present(record, record.head));
}

/** One memory, at its head or at an exact change. A missing change never falls back to the head. */
export async function requireMemory(binding: Binding, id: string, changeId?: string): Promise<Memory> {
  const record = await requireRecord(binding, id);
  const change = changeId === undefined ? record.head : record.changes.find((item) => item.id === changeId);
  if (!change)
    throw new SedimentError('not_found', `Memory ${id} has no change ${JSON.stringify(changeId)}.`);
  return (await presenter(binding, [record]))(record, change);
}

/** Reads the signals and disputes of some records, and gives a function that makes their public form. */
export async function presenter(
  binding: Binding,
  records: MemoryRecord[],
  view: View = {},
): Promise<(record: MemoryRecord, change: Change) => Memory> {
  const signalsOf = await readSignals(binding, records, view);
  const opponents = await readRecords(binding, [...new Set(records.flatMap(conflictingIds))], view);
  const disputing = new Set(opponents.filter((record) => isCurrent(record, view)).map(({ row }) => row.id));
  const isQuestioned = await readQuestions(binding, records, view);
  const timed = { ...view, now: view.now ?? view.knownAt ?? nowMs(binding) };

  return (record, change) =>
    toMemory(record, change, {
      view: timed,
      signals: signalsOf.get(record.row.id) ?? [],
      disputedWith: conflictingIds(record).filter((id) => disputing.has(id)),
      questioned: isQuestioned(record),
    });
}

/** By memory id. */
export async function readSignals(
  binding: Binding,
  records: MemoryRecord[],
  view: View = {},
): Promise<Map<string, SignalRow[]>> {
  const signals = await inChunks(records, (chunk) =>
    selectFrom(binding, 'signals')
      .selectAll()
      .where(
        'memoryId',
        'in',
        chunk.map(({ row }) => row.id),
      )
      .where('recordedAt', '<=', view.knownAt ?? Number.MAX_SAFE_INTEGER),
  );
  return groupBy(signals, ({ memoryId }) => memoryId);
}

export interface MemoryContext {
  view: View & { now: number };
  signals: SignalRow[];
  /** Current memories that conflict with this one. */
  disputedWith: string[];
  /** A change to it is held for review. */
  questioned: boolean;
}

/** The public form of a memory, at its head or at an earlier change. */
export function toMemory(
  record: MemoryRecord,
  change: Change,
  { view, signals, disputedWith, questioned }: MemoryContext,
): Memory {
  const { row, changes, standing } = record;
  const { statement } = change;
  const current = change === record.head && isCurrent(record, view);
  const citations = citationsOf(record, change);
  const basis = basisAt(record, change);

  const helpful = signals.filter(({ type }) => type === 'helpful').length;
  const harmful = signals.filter(({ type }) => type === 'harmful').length;
  const createdAt = changes[0]?.recordedAt ?? change.recordedAt;
  const confirmedAt = [
    ...citations.map(({ saidAt, recordedAt }) => saidAt ?? recordedAt),
    ...signals.filter(({ type }) => type !== 'harmful').map(({ recordedAt }) => recordedAt),
  ].reduce((latest, time) => Math.max(latest, time), citations.length > 0 ? -Infinity : createdAt);
  const strength = strengthOf(basis, statement.permanence, confirmedAt, view.asOf ?? view.now);
  const isVouchedFor =
    signals.some(({ type }) => type === 'confirmed') ||
    citations.some(
      ({ role, candidateId }) => role !== 'context' && (candidateId ?? '') > (change.candidateId ?? ''),
    );
  const endedAt = change.state === 'active' ? null : change.recordedAt;

  return {
    id: row.id,
    changeId: change.id,
    scope: row.scope,
    kind: statement.kind,
    state: change.state,
    claim: statement.claim,
    body: statement.body ?? null,
    whyUseful: statement.whyUseful ?? null,
    changeReason: change.changeReason,
    previousChangeId: changes[changes.indexOf(change) - 1]?.id ?? null,
    sourceCandidateIds: change.candidateId === null ? [] : [change.candidateId],
    derivedFrom: change.derivedFrom,
    evidence: citations.map((citation) => toEvidence(citation, citation.role === 'context')),
    basis,
    entity: statement.entity ?? null,
    predicate: statement.predicate ?? null,
    value: statement.value ?? null,
    objectEntity: statement.objectEntity ?? null,
    current,
    validFrom: toIso(standing.validFrom),
    validTo: toIso(standing.validTo ?? endedAt),
    precision: statement.precision ?? null,
    dateEstimated: statement.dateEstimated === true,
    supersededBy: standing.supersededBy,
    disputed: current && disputedWith.length > 0,
    disputedWith: current ? disputedWith : [],
    questioned: current && questioned,
    unverified: statement.unverified === true && !isVouchedFor,
    stale: row.stale === 1,
    permanence: statement.permanence,
    importance: statement.importance,
    valence: statement.valence,
    tags: statement.tags,
    concepts: statement.concepts,
    strength,
    vitality: vitalityOf(strength),
    lastConfirmedAt: toIso(confirmedAt),
    helpful,
    harmful,
    maturity:
      statement.kind === 'rule'
        ? maturityOf({ helpful, harmful, ageDays: (view.now - createdAt) / DAY_MS })
        : null,
    recordedAt: toIso(change.recordedAt),
  };
}

/** What an agent reported or a file brought becomes `stated` once a person says it too. */
export function basisAt(record: MemoryRecord, change: Change): Basis {
  if (change.basis === 'derived' || change.basis === 'stated') return change.basis;
  const repeated = citationsOf(record, change).some(
    ({ origin, role, candidateId }) =>
      origin === 'human' && role !== 'context' && candidateId !== change.candidateId,
  );
  return repeated ? 'stated' : change.basis;
}

/** Newest first, with words that only give context at the end. */
function citationsOf({ citations }: MemoryRecord, change: Change): Citation[] {
  return citations
    .filter(({ changeNumber }) => changeNumber >= change.groundedFrom && changeNumber <= change.number)
    .sort(
      (a, b) =>
        Number(a.role === 'context') - Number(b.role === 'context') || bySaying(toMoment(b), toMoment(a)),
    );
}

/** Only this many of the newest held candidates are read, so that a long review queue can't slow every read. */
const MAX_HELD = 200;

type HeldRow = Pick<Tables['candidates'], 'id' | 'scope' | 'content' | 'createdAt'>;
type Held = Pick<Candidate, 'id' | 'scope' | 'draft' | 'proposal' | 'follows'>;

/** Returns a test of whether a memory is questioned: a held candidate would change it, and it has no newer evidence. */
async function readQuestions(
  { database, subject }: Binding,
  records: MemoryRecord[],
  view: View,
): Promise<(record: MemoryRecord) => boolean> {
  return questionedBy(records.length === 0 ? [] : await heldCandidates(database, subject).execute(), view);
}

export function heldCandidates(
  database: Database,
  subject: string,
): SelectQueryBuilder<Tables, never, HeldRow> {
  return database
    .selectFrom('pendingCandidates as pending')
    .innerJoin('candidates', (join) => joinOn(join, 'candidates.id', 'pending.candidateId'))
    .select(['candidates.id', 'candidates.scope', 'candidates.content', 'candidates.createdAt'])
    .where('pending.subject', '=', subject)
    .where('pending.status', '=', 'held')
    .orderBy('pending.candidateId', 'desc')
    .limit(MAX_HELD);
}

export function questionedBy(
  rows: HeldRow[],
  { knownAt = Infinity }: View,
): (record: MemoryRecord) => boolean {
  const held = rows
    .filter(({ createdAt }) => createdAt <= knownAt)
    .map(({ id, scope, content }): Held => ({ ...JSON.parse(content), id, scope }));

  // Ids sort by the time of staging.
  return (record) =>
    held.some(
      (candidate) =>
        wouldChange(candidate, record) &&
        record.citations.every(({ candidateId }) => (candidateId ?? '') < candidate.id),
    );
}

function wouldChange({ scope, draft, proposal, follows }: Held, { row, head }: MemoryRecord): boolean {
  if (scope !== row.scope) return false;
  if (follows.includes(row.id) || proposal?.memoryId === row.id) return true;
  return (
    draft.cardinality === 'one' &&
    row.attributeKey !== null &&
    row.attributeKey === attributeKeyOf(draft) &&
    nameKey(draft.value ?? draft.claim) !== nameKey(head.statement.value ?? head.statement.claim)
  );
}

/**
 * Drops each global memory that the reader's scope overrides, with the same value or with a single-valued attribute.
 */
export async function withoutShadowed(
  binding: Binding,
  memories: Memory[],
  view: View = {},
): Promise<Memory[]> {
  if (binding.scope === GLOBAL_SCOPE || binding.scope === ALL_SCOPES) return memories;
  const keys = memories.flatMap((memory) =>
    memory.scope === GLOBAL_SCOPE ? (attributeKeyOf(memory) ?? []) : [],
  );
  const rows = await inChunks([...new Set(keys)], (chunk) =>
    selectFrom(binding, 'memories')
      .select('id')
      .where('attributeKey', 'in', chunk)
      .where('scope', '=', binding.scope),
  );
  const records = await readRecords(binding, idsOf(rows), view);
  return notShadowedBy(records, memories, view);
}

/**
 * `withoutShadowed` for loaded records. `own` must include the scope's records that share an attribute with `memories`.
 */
export function notShadowedBy(own: MemoryRecord[], memories: Memory[], view: View): Memory[] {
  const scoped = own.filter((record) => isCurrent(record, view));
  if (scoped.length === 0) return memories;
  return memories.filter((memory) => {
    const key = memory.scope === GLOBAL_SCOPE && attributeKeyOf(memory);
    return !scoped.some(({ row, head: { statement } }) => {
      if (row.attributeKey !== key) return false;
      const sameValue =
        statement.value !== undefined && nameKey(statement.value) === nameKey(memory.value ?? '');
      return sameValue || (statement.cardinality === 'one' && !statement.negated);
    });
  });
}
