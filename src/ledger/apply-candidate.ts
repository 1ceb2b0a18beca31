import { SedimentError } from '../memory/errors.js';
import type { AffectedMemory, Candidate, Receipt } from '../memory/records/candidate.js';
import type { Moment } from '../memory/rules/series.js';
import { basisOf, isExtractedFromMachine, isRuleItem, restsOnRuleFile } from '../memory/rules/trust.js';
import { cleanText } from '../memory/text/clean-text.js';
import { endOfPeriod, parseInstant } from '../memory/time.js';
import type { EpisodeRow, EvidenceRow } from '../storage/tables.js';
import { type Binding, nowMs } from './binding.js';
import { noSuchCandidate, targetsOf } from './candidates.js';
import { toCitation } from './citations.js';
import type { CloseDecision, DecisionRequest, Placement } from './decision.js';
import { digest, newId } from './keys.js';
import { basisAt } from './memories.js';
import { blankRow, refreshInUnit } from './memory-index.js';
import { type ChangePlan, checkChange, citedEpisodes, planChange, readExactChanges } from './plan-change.js';
import type { MemoryRecord } from './records.js';
import { isCorrection, linkRivals, protectStated, readRivals, undoDisplacement } from './rivals.js';
import { UnitOfWork, withUnit } from './unit-of-work.js';

const RULE_ITEM = 'An item of a rule file is kept word for word. Only its file or a person changes it.';

/** Checks a decision and writes its effects in one transaction. Every change to a memory goes through here. */
export function applyCandidate(
  binding: Binding,
  request: DecisionRequest,
  placement?: Placement,
): Promise<Receipt> {
  return withUnit(binding, (unit) => applyInUnit(unit, request, placement));
}

/** `applyCandidate` within a unit of work. All checks run before any write, so a refusal leaves the unit unchanged. */
export async function applyInUnit(
  unit: UnitOfWork,
  request: DecisionRequest,
  placement?: Placement,
): Promise<Receipt> {
  const { binding } = unit;
  const { subject } = binding;
  const { requestId, candidateId, decider, decision } = request;
  const replayed = await replay(unit, request);
  if (replayed) return replayed;

  const staged = await unit.candidates.get(candidateId);
  if (!staged) throw noSuchCandidate(candidateId);
  const candidate: Candidate = request.rewording
    ? { ...staged, ...request.rewording, producer: 'person' }
    : staged;
  if (candidate.status === 'resolved') {
    throw new SedimentError('candidate_resolved', `Candidate ${candidateId} has been decided already.`);
  }
  if (candidate.status === 'held' && decider !== 'person') {
    throw new SedimentError('needs_review', candidate.holdReason ?? 'It is held for a person to decide.');
  }
  if (decider === 'agent' && isRuleItem(candidate)) throw new SedimentError('needs_review', RULE_ITEM);
  const reason = cleanText(request.reason);
  if (reason === '') throw new SedimentError('invalid_input', 'reason: say why.');

  let effect: Pick<Receipt, 'action' | 'affected' | 'surfaceDirty'>;
  if (decision.kind === 'close') {
    effect = await closeCandidate(unit, candidate, { decision, decider }, placement);
    const targets = targetsOf(candidate, effect.affected);
    unit.insert(
      'candidateTargets',
      targets.map((memoryId) => ({ subject, candidateId, memoryId })),
    );
  } else {
    const plan = await planChange(unit, candidate, decision, placement);
    if (decider === 'agent' && !candidate.proposal && plan.target && restsOnRuleFile(plan.target))
      throw new SedimentError('needs_review', RULE_ITEM);
    await checkChange(unit, plan, request);
    effect = { action: 'applied', affected: [await writeChange(unit, plan)], surfaceDirty: true };
  }

  const receipt: Receipt = { candidateId, reason, ...effect };
  const resolution = {
    subject,
    candidateId,
    requestId,
    decider,
    requestHash: hashOf(request),
    receipt: JSON.stringify(receipt),
    createdAt: nowMs(binding),
  };
  unit.insert('resolutions', [resolution]);
  unit.resolutions.set(requestId, resolution);
  unit.setStatus(staged, 'resolved');
  if (candidate.status === 'held')
    unit.appendToFeed({ type: 'reviewed', scope: candidate.scope, candidateId });
  return receipt;
}

/** The receipt of an earlier request with this id, if there was one. */
export function storedReceipt(binding: Binding, request: DecisionRequest): Promise<Receipt | undefined> {
  return replay(new UnitOfWork(binding), request);
}

async function replay(unit: UnitOfWork, request: DecisionRequest): Promise<Receipt | undefined> {
  const stored = await unit.resolutions.get(request.requestId);
  if (!stored) return undefined;
  if (stored.requestHash === hashOf(request)) return JSON.parse(stored.receipt);
  throw new SedimentError(
    'candidate_decision_conflict',
    `Request ${JSON.stringify(request.requestId)} was used before, with other input.`,
  );
}

function hashOf({ candidateId, reason, decision }: DecisionRequest): string {
  const sortKeys = (_key: string, value: unknown): unknown =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return digest(JSON.stringify([candidateId, reason, decision], sortKeys));
}

/** Closes a candidate without making a change. A duplicate's evidence is added to the memory that it repeats. */
async function closeCandidate(
  unit: UnitOfWork,
  candidate: Candidate,
  {
    decision: { action, affected: refs = [] },
    decider,
  }: { decision: CloseDecision; decider: DecisionRequest['decider'] },
  placement: Placement | undefined,
): Promise<Pick<Receipt, 'action' | 'affected' | 'surfaceDirty'>> {
  if (refs.length > 0 && action !== 'duplicate' && action !== 'already_covered') {
    throw new SedimentError('invalid_input', `A candidate closed as ${action} affects no memory.`);
  }
  const affected = refs.map((ref): AffectedMemory => ({ ...ref, operation: 'reference' }));
  const [repeated] = await readExactChanges(unit, refs, candidate.scope);
  const [first] = affected;
  if (action !== 'duplicate' || !repeated || !first || !confirms(candidate, repeated, first.changeId)) {
    return { action, affected, surfaceDirty: false };
  }

  await citedEpisodes(unit, candidate);
  const rivals = await readRivals(unit, candidate, placement, repeated);
  protectStated(candidate, decider, { rivals });
  await addEvidence(unit, candidate, {
    memoryId: repeated.row.id,
    changeNumber: repeated.head.number,
    role: 'state',
  });
  await linkRivals(unit, repeated.row.id, rivals);
  const { id: memoryId, scope, changeId } = repeated.row;
  unit.appendToFeed({ type: 'confirmed', scope, memoryId, changeId });
  await refreshInUnit(unit, [memoryId]);
  return { action, affected: affected.with(0, { ...first, operation: 'confirm' }), surfaceDirty: true };
}

/**
 * Whether a duplicate confirms the memory. A person's does, an assistant's retelling doesn't, and an agent's explicit
 * write confirms only a memory that an agent reported.
 */
function confirms(
  { producer, evidence, proposal }: Candidate,
  record: MemoryRecord,
  changeId: string,
): boolean {
  if (proposal || record.head.id !== changeId || record.head.state === 'retracted') return false;
  const basis = basisOf({ producer, evidence });
  if (isExtractedFromMachine(producer, basis) || basis === 'derived') return false;
  return basis !== 'reported' || basisAt(record, record.head) === 'reported';
}

/** Appends a vetted change, with its evidence, links and index entries. */
async function writeChange(unit: UnitOfWork, plan: ChangePlan): Promise<AffectedMemory> {
  const { subject } = unit.binding;
  const { candidate, operation, target, statement, state, basis, changeReason, derivedFrom, placement } =
    plan;
  const { scope } = candidate;
  const ids = placement?.ids ?? { memoryId: newId('m'), changeId: newId('v') };
  const [memoryId, changeId] = [target?.row.id ?? ids.memoryId, ids.changeId];
  const number = (target?.head.number ?? 0) + 1;
  // After a correction, the earlier evidence no longer supports the memory.
  const groundedFrom = target && !isCorrection(plan) ? target.head.groundedFrom : number;
  const freed = await undoDisplacement(unit, plan);

  if (!target) unit.createMemory(blankRow({ subject, id: memoryId, scope }));
  unit.addChange({
    subject,
    id: changeId,
    memoryId,
    number,
    groundedFrom,
    state,
    basis,
    changeReason,
    candidateId: candidate.id,
    statement,
    derivedFrom,
    recordedAt: nowMs(unit.binding),
  });
  await addEvidence(unit, candidate, { memoryId, changeNumber: number, role: evidenceRole(plan) });
  await linkRivals(unit, memoryId, plan.rivals);
  await unit.addLinks(
    memoryId,
    'derived_from',
    derivedFrom.map((ref) => ref.memoryId),
  );
  await unit.entities.link(memoryId, statement, { replaces: isCorrection(plan) });
  if (statement.claim !== target?.head.statement.claim)
    unit.indexClaim({ id: memoryId, scope, claim: statement.claim, embedded: placement?.embedded });
  await refreshInUnit(unit, [memoryId, ...freed]);
  return { memoryId, changeId, operation };
}

/** Evidence that corrects a superseded value has the role `amend`, so that it doesn't make the value current again. */
function evidenceRole({ operation, target }: ChangePlan): EvidenceRow['role'] {
  if (operation === 'create') return 'state';
  if (operation !== 'revise') return 'context';
  return target?.standing.supersededBy === null ? 'state' : 'amend';
}

/** Attaches a candidate's quotes to a memory. `role` applies to the quotes that are not context. */
async function addEvidence(
  unit: UnitOfWork,
  candidate: Candidate,
  to: Pick<EvidenceRow, 'memoryId' | 'changeNumber' | 'role'>,
): Promise<void> {
  const { binding } = unit;
  const { subject } = binding;
  const byPerson = candidate.evidence.some(({ origin, context }) => origin === 'human' && !context);
  const rows = candidate.evidence.map(
    ({ episodeId, start, end, quote, origin, context }): EvidenceRow => ({
      ...to,
      ...validPeriod(candidate),
      // If a person is quoted too, an assistant's quote counts only as context.
      role: context || (byPerson && origin !== 'human') ? 'context' : to.role,
      subject,
      episodeId,
      spanStart: start,
      spanEnd: end,
      quote,
      candidateId: candidate.id,
      recordedAt: nowMs(binding),
    }),
  );
  const episodes = await citedEpisodes(unit, candidate);
  unit.insert('evidence', rows);
  unit.addCitations(
    to.memoryId,
    rows.map((row, index) => toCitation(row, episodes[index] as EpisodeRow)),
  );
}

function validPeriod({ draft: { validAt, precision } }: Candidate): Pick<Moment, 'validStart' | 'validEnd'> {
  const start = validAt === undefined ? undefined : parseInstant(validAt);
  if (!start || validAt === undefined) return { validStart: null, validEnd: null };
  const isDateOnly = validAt.length <= 'YYYY-MM-DD'.length;
  return {
    validStart: start.ms,
    validEnd: endOfPeriod(start, precision ?? (isDateOnly ? 'day' : 'time')),
  };
}
