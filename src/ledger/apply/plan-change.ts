import { SedimentError } from '../../memory/errors.js';
import type { AffectedMemory, Candidate } from '../../memory/records/candidate.js';
import type { ChangeRef } from '../../memory/records/memory.js';
import type { Registry } from '../../memory/records/predicate.js';
import { nameKey, type Statement } from '../../memory/records/statement.js';
import { changesOnlyValue } from '../../memory/rules/comparison.js';
import { basisOf } from '../../memory/rules/trust.js';
import { cleanText } from '../../memory/text/clean-text.js';
import { type Basis, type Intent, type State, stateAfter } from '../../memory/vocabulary.js';
import { type MemoryRecord, noSuchMemory } from '../records/read-records.js';
import { completeDraft } from '../staging/stage-candidate.js';
import type { UnitOfWork } from '../unit-of-work.js';
import type { ApplyDecision, Placement } from './decision.js';
import { type Rivals, readRivals } from './rivals.js';

/** A change as it would be written. */
export interface ChangePlan {
  candidate: Candidate;
  operation: Extract<AffectedMemory['operation'], 'create' | Intent>;
  /** The memory that changes; none when one is created. */
  target?: MemoryRecord;
  statement: Statement;
  state: State;
  basis: Basis;
  changeReason: string;
  derivedFrom: ChangeRef[];
  sources: MemoryRecord[];
  rivals: Rivals;
  registry: Registry;
  placement: Placement | undefined;
}

/** Works out what a decision would write, checking it against the proposal, the head and the allowed transitions. */
export async function planChange(
  unit: UnitOfWork,
  candidate: Candidate,
  decision: ApplyDecision,
  placement: Placement | undefined,
): Promise<ChangePlan> {
  checkProposal(candidate, decision);
  const target = await readTarget(unit, candidate, decision);
  const operation = target ? (candidate.proposal?.intent ?? 'revise') : 'create';
  const state = target && operation !== 'create' ? stateAfter(operation, target.head.state) : 'active';
  if ((decision.memory.state ?? state) !== state) {
    const hint = candidate.proposal ? '' : ' Only a proposal changes the state.';
    throw new SedimentError(
      'invalid_state_transition',
      `The state must be "${state}" for ${operation}.${hint}`,
    );
  }

  // A change of state leaves the words, and where they came from, as they were.
  const kept = operation === 'create' || operation === 'revise' ? undefined : target?.head;
  const registry = await unit.registry();
  const statement = reworded(kept?.statement ?? inheriting(candidate, target), decision, registry);
  const named = [
    ...(kept?.derivedFrom ?? candidate.derivedFrom),
    ...(decision.memory.derivedFrom ?? []),
    ...(placement?.restates && !target ? [placement.restates] : []),
  ];
  const derivedFrom = [...new Map(named.map((ref) => [`${ref.memoryId} ${ref.changeId}`, ref])).values()];

  return {
    candidate,
    operation,
    target,
    statement,
    state,
    basis: kept?.basis ?? basisOf(candidate),
    changeReason: cleanText(decision.memory.changeReason),
    derivedFrom,
    // What a kept change cited may have moved to another scope since.
    sources: [
      ...(await unit.records((kept?.derivedFrom ?? []).map(({ memoryId }) => memoryId))),
      ...(await readExactChanges(unit, derivedFrom.slice(kept?.derivedFrom.length), candidate.scope)),
    ],
    rivals: await readRivals(unit, candidate, kept ? undefined : placement, target),
    registry,
    placement,
  };
}

/** The memories behind some references, each of which must name a real change within the scope. */
export async function readExactChanges(
  unit: UnitOfWork,
  refs: ChangeRef[],
  scope: string,
): Promise<MemoryRecord[]> {
  const records = await unit.records(refs.map(({ memoryId }) => memoryId));
  return refs.map(({ memoryId, changeId }) => {
    const record = records.find(({ row }) => row.id === memoryId && row.scope === scope);
    if (record?.changes.some(({ id }) => id === changeId)) return record;
    throw new SedimentError(
      'not_found',
      `Scope "${scope}" has no change ${JSON.stringify(changeId)} of ${JSON.stringify(memoryId)}.`,
    );
  });
}

function checkProposal({ proposal }: Candidate, { target, memory }: ApplyDecision): void {
  if (!proposal) return;
  const sameTarget =
    target.kind === 'revise' &&
    target.memoryId === proposal.memoryId &&
    target.expectedChangeId === proposal.expectedChangeId;
  if (!sameTarget) {
    throw new SedimentError(
      'candidate_decision_conflict',
      `The proposal fixes the target: revise ${proposal.memoryId} at ${proposal.expectedChangeId}.`,
    );
  }
  if (memory.changeReason !== proposal.changeReason) {
    throw new SedimentError(
      'candidate_decision_conflict',
      "The change's reason must be exactly the proposal's.",
    );
  }
}

async function readTarget(
  unit: UnitOfWork,
  { scope }: Candidate,
  { target }: ApplyDecision,
): Promise<MemoryRecord | undefined> {
  if (target.kind === 'create') return undefined;
  const record = await unit.visibleRecord(target.memoryId);
  if (!record) throw noSuchMemory(target.memoryId);
  if (record.row.scope !== scope) {
    throw new SedimentError(
      'invalid_input',
      `Memory ${target.memoryId} is in another scope than the candidate.`,
    );
  }
  if (record.head.id !== target.expectedChangeId) {
    throw new SedimentError(
      'change_conflict',
      `Memory ${target.memoryId} is at ${record.head.id}, not ${target.expectedChangeId}.`,
    );
  }
  return record;
}

/** A revision stays a statement about the same attribute unless it names another, or is a correction that changes the subject. */
function inheriting({ draft, proposal }: Candidate, target: MemoryRecord | undefined): Statement {
  if (!target || draft.predicate !== undefined) return draft;
  const old = target.head.statement;
  const { entity, predicate, cardinality } = old;
  if (!proposal || changesOnlyValue(old, draft.claim))
    return { ...draft, entity: draft.entity ?? entity, predicate, cardinality };
  const isStillNamed = entity !== undefined && nameKey(draft.claim).includes(nameKey(entity));
  return { ...draft, entity: draft.entity ?? (isStillNamed ? entity : undefined) };
}

export function reworded(statement: Statement, { memory }: ApplyDecision, registry: Registry): Statement {
  const {
    kind = statement.kind,
    claim = statement.claim,
    body = statement.body,
    whyUseful = statement.whyUseful,
  } = memory;
  const stillNamed = (text: string): boolean =>
    claim === statement.claim || claim.toLowerCase().includes(text.toLowerCase());
  const value = statement.value !== undefined && stillNamed(statement.value) ? statement.value : undefined;
  const mentions = statement.mentions.filter(({ name }) => stillNamed(name));
  return completeDraft({ ...statement, kind, claim, body, whyUseful, value, mentions }, registry);
}
