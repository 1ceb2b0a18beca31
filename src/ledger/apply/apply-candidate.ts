import { SedimentError } from '../../memory/errors.js';
import type { Candidate, Receipt } from '../../memory/records/candidate.js';
import { isRuleItem, restsOnRuleFile } from '../../memory/rules/trust.js';
import { cleanText } from '../../memory/text/clean-text.js';
import { type Binding, nowMs, transact } from '../binding.js';
import { appendToFeed } from '../feed/write-feed.js';
import { digest } from '../keys.js';
import { requireCandidate } from '../staging/read-candidates.js';
import { saveTargets, targetsOf } from '../staging/targets.js';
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
  return transact(binding, async (binding) => {
    const { database, subject } = binding;
    const { requestId, candidateId, decider, decision } = request;
    const replayed = await storedReceipt(binding, request);
    if (replayed) return replayed;

    const staged = await requireCandidate(binding, candidateId);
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
      effect = await closeCandidate(binding, candidate, { decision, decider }, placement);
      await saveTargets(binding, candidateId, targetsOf(candidate, effect.affected));
    } else {
      const plan = await planChange(binding, candidate, decision, placement);
      if (decider === 'agent' && !candidate.proposal && plan.target && restsOnRuleFile(plan.target))
        throw new SedimentError('needs_review', RULE_ITEM);
      await vetChange(binding, plan, request);
      effect = { action: 'applied', affected: [await writeChange(binding, plan)], surfaceDirty: true };
    }

    const receipt: Receipt = { candidateId, reason, ...effect };
    const resolution = {
      requestHash: hashOf(request),
      receipt: JSON.stringify(receipt),
      createdAt: nowMs(binding),
    };
    await database
      .insertInto('resolutions')
      .values({ subject, candidateId, requestId, decider, ...resolution })
      .execute();
    await database
      .deleteFrom('pendingCandidates')
      .where('subject', '=', subject)
      .where('candidateId', '=', candidateId)
      .execute();
    if (candidate.status === 'held')
      await appendToFeed(binding, [{ type: 'reviewed', scope: candidate.scope, candidateId }]);
    return receipt;
  });
}

/** The receipt of an earlier request with this id, if there was one. */
export async function storedReceipt(
  { database, subject }: Binding,
  request: DecisionRequest,
): Promise<Receipt | undefined> {
  const stored = await database
    .selectFrom('resolutions')
    .select(['requestHash', 'receipt'])
    .where('subject', '=', subject)
    .where('requestId', '=', request.requestId)
    .executeTakeFirst();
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
