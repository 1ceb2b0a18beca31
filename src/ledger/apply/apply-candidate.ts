import { SedimentError } from '../../memory/errors.js';
import type { Candidate, Receipt } from '../../memory/records/candidate.js';
import { isRuleItem, restsOnRuleFile } from '../../memory/rules/trust.js';
import { cleanText } from '../../memory/text/clean-text.js';
import { type Binding, nowMs } from '../binding.js';
import { digest } from '../keys.js';
import { noSuchCandidate } from '../staging/read-candidates.js';
import { targetsOf } from '../staging/targets.js';
import { UnitOfWork, withUnit } from '../unit-of-work.js';
import { closeCandidate } from './close-candidate.js';
import type { DecisionRequest, Placement } from './decision.js';
import { planChange } from './plan-change.js';
import { vetChange } from './vet-change.js';
import { writeChange } from './write-change.js';

const RULE_ITEM = 'An item of a rule file is kept word for word. Only its file or a person changes it.';

/** The one transaction that changes a memory: it checks the decision, then writes all of it or none. */
export function applyCandidate(
  binding: Binding,
  request: DecisionRequest,
  placement?: Placement,
): Promise<Receipt> {
  return withUnit(binding, (unit) => applyInUnit(unit, request, placement));
}

/** `applyCandidate` as one of several in a transaction. Every check comes first, so a refusal leaves the unit as it was. */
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
    await vetChange(unit, plan, request);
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
