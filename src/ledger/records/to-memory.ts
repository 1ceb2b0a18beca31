import type { Memory } from '../../memory/records/memory.js';
import { bySaying } from '../../memory/rules/series.js';
import { maturityOf, strengthOf, vitalityOf } from '../../memory/rules/strength.js';
import { DAY_MS, toIso } from '../../memory/time.js';
import type { Basis } from '../../memory/vocabulary.js';
import type { SignalRow } from '../../storage/tables.js';
import { type Citation, toEvidence, toMoment } from './citation.js';
import { type Change, isCurrent, type MemoryRecord, type View } from './read-records.js';

export interface Surroundings {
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
  { view, signals, disputedWith, questioned }: Surroundings,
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
