import { applyInUnit } from '../ledger/apply-candidate.js';
import { asOwner, type Binding } from '../ledger/binding.js';
import { noSuchCandidate, readReceipt } from '../ledger/candidates.js';
import { type Decision, type DecisionRequest, type Placement, proposedDecision } from '../ledger/decision.js';
import { isCurrent } from '../ledger/records.js';
import { setAsideInUnit } from '../ledger/staging.js';
import { type UnitOfWork, withUnit } from '../ledger/unit-of-work.js';
import { type ErrorCode, hasCode, SedimentError, throwIfAborted } from '../memory/errors.js';
import type { Candidate, Outcome, Receipt } from '../memory/records/candidate.js';
import type { LongRunning } from '../memory/reports/progress.js';
import { isDrafted } from '../memory/rules/trust.js';
import type { CloseAction } from '../memory/vocabulary.js';
import { chunks } from '../storage/in-chunks.js';
import { isTranslating, type Workspace } from '../workspace.js';
import { type Decider, decideBatch } from './decide-batch.js';

// The policy, which is the default decider. A candidate takes these steps:
//
// 1. `screenCandidate` applies the `accept` and `decider` settings.
// 2. `placement.ts` finds the memories that are like it, and `verdicts.ts` says which it repeats, replaces or
//    contradicts. The result is its placement.
// 3. `chooseDecision` turns the placement into a decision.
// 4. `ledger/apply-candidate.ts` checks the decision and writes it. If it refuses, `applyOrSetAside` holds or closes
//    the candidate.
//
// `decide-batch.ts` runs steps 2 to 4 for many candidates in one transaction.

/** An outcome, before the candidate's claim is added to it. */
export type Ruling = Omit<Outcome, 'claim'>;

/** How many candidates one transaction decides. More would save few statements, and hold the lock for longer. */
const BATCH_SIZE = 25;

/** Errors from the ledger that a person couldn't overrule in review, so the candidate is closed as invalid. */
const FINAL_REFUSALS: ErrorCode[] = [
  'untrusted_source',
  'invalid_evidence',
  'invalid_input',
  'invalid_state_transition',
  'not_found',
];

/**
 * The default decider: applies each candidate, closes it, or holds it for a person. It yields an outcome once it is
 * stored, and none for a candidate that has been erased meanwhile.
 */
export async function* decideCandidates(
  scoped: Workspace,
  candidates: Candidate[],
  { signal }: LongRunning = {},
): AsyncGenerator<Outcome> {
  const workspace = asOwner(scoped);
  // An `accept` function may look at memory, and must then see every earlier decision.
  for (const batch of chunks(candidates, workspace.settings.accept ? 1 : BATCH_SIZE)) {
    const passed: Candidate[] = [];
    for (const candidate of batch) {
      throwIfAborted(signal);
      const ruling = await screenCandidate(workspace, candidate).catch((error) =>
        afterLostRace(workspace, candidate, error),
      );
      if (ruling === undefined) passed.push(candidate);
      else if (ruling) yield { ...ruling, claim: candidate.draft.claim };
    }
    for await (const outcome of decideBatch(workspace, passed, policy, { signal }))
      if (outcome) yield outcome;
  }
}

export async function decideCandidate(
  workspace: Workspace,
  candidate: Candidate,
  options?: LongRunning,
): Promise<Outcome> {
  for await (const outcome of decideCandidates(workspace, [candidate], options)) return outcome;
  throw noSuchCandidate(candidate.id);
}

/** Applies the `accept` and `decider` settings, which may hold or discard a candidate. Undefined lets it through. */
export async function screenCandidate(
  workspace: Workspace,
  candidate: Candidate,
): Promise<Ruling | undefined> {
  const { accept, decider } = workspace.settings;
  if (candidate.status === 'held') return held(candidate, candidate.holdReason ?? '');
  if (candidate.producer === 'person' && candidate.proposal) return undefined;

  const verdict = accept ? await accept(structuredClone(candidate)) : 'apply';
  if (verdict === 'discard')
    return withUnit(workspace, (unit) =>
      close(unit, candidate, 'discarded', 'The accept function discarded it.'),
    );
  if (verdict !== 'apply' && verdict !== 'hold') {
    throw new SedimentError(
      'invalid_input',
      `accept: returned ${JSON.stringify(verdict)}, not "apply", "hold" or "discard".`,
    );
  }
  if (verdict === 'apply' && decider !== 'person') return undefined;
  const reason = verdict === 'hold' ? 'The accept function held it.' : 'Every candidate is held for review.';
  return withUnit(workspace, (unit) => hold(unit, candidate, reason));
}

const policy: Decider<Outcome | null> = {
  async load(unit, candidates) {
    await unit.candidates.getAll(candidates.map(({ id }) => id));
    await unit.resolutions.getAll(candidates.map(requestIdOf));
    await unit.episodes.getAll(
      candidates.flatMap(({ evidence }) => evidence.map(({ episodeId }) => episodeId)),
    );
    await unit.entities.load(candidates.map(({ draft }) => draft));
  },
  async decide(unit, candidate, placement) {
    const ruling = await applyOrSetAside(unit, candidate, placement).catch((error) =>
      afterLostRace(unit.binding, candidate, error),
    );
    return ruling && { ...ruling, claim: candidate.draft.claim };
  },
};

/** The policy's decision: refine a memory, close the candidate as a repeat, or apply it as proposed. */
export async function chooseDecision(
  unit: UnitOfWork<Workspace>,
  candidate: Candidate,
  placement: Placement,
): Promise<DecisionRequest> {
  const workspace = unit.binding;
  const refined = await unit.visibleRecord(candidate.refines);
  if (refined?.head.state === 'active' && refined.row.scope === candidate.scope) {
    const changeReason = 'Said more exactly.';
    const target = { kind: 'revise', memoryId: refined.row.id, expectedChangeId: refined.head.id } as const;
    return request(workspace, candidate, changeReason, { kind: 'apply', target, memory: { changeReason } });
  }
  const repeatedId = candidate.proposal ? undefined : (candidate.confirms ?? placement.repeats?.memoryId);
  const repeated = await unit.visibleRecord(repeatedId);
  // Evidence must stay in its own scope, so it can't be added to a memory of another.
  if (repeated && repeated.row.scope !== candidate.scope) {
    const reason = `It repeats ${repeated.row.id}, of scope "${repeated.row.scope}".`;
    return request(workspace, candidate, reason, { kind: 'close', action: 'already_covered' });
  }
  // An agent can't make a person's old value current again by repeating it, so this is treated as a new value.
  const isRevival =
    repeated && candidate.producer === 'agent' && !isCurrent(repeated) && repeated.head.basis === 'stated';
  if (repeated && !isRevival) {
    const affected = [{ memoryId: repeated.row.id, changeId: repeated.head.id }];
    return request(workspace, candidate, `It repeats ${repeated.row.id}.`, {
      kind: 'close',
      action: 'duplicate',
      affected,
    });
  }
  if (candidate.confirms !== null && !repeated)
    throw new SedimentError('not_found', 'The memory that it confirms is gone.');
  const reason = candidate.proposal?.changeReason ?? reasonFor(candidate, placement);
  return request(workspace, candidate, reason, proposedDecision(candidate, reason));
}

function reasonFor(
  { follows, producer }: Candidate,
  { supersedes, contradicts, restates }: Placement,
): string {
  if (producer === 'upkeep') return 'Drawn from other memories.';
  if (supersedes.length + follows.length > 0) return 'Another value of something known.';
  if (contradicts.length > 0)
    return 'It conflicts with another memory, and neither clearly replaces the other.';
  return restates ? 'Said again after a retraction.' : 'New.';
}

/** Applies the policy's decision. If the ledger refuses it, the candidate is held, marked stale or closed. */
async function applyOrSetAside(
  unit: UnitOfWork<Workspace>,
  candidate: Candidate,
  placement: Placement,
): Promise<Ruling> {
  try {
    return await applyInUnit(unit, await chooseDecision(unit, candidate, placement), placement);
  } catch (error) {
    if (hasCode(error, 'needs_review')) {
      // No setting overrules the ledger's trust rules. With `doubtful: 'apply'` nobody reviews, so a draft is
      // discarded.
      return isDrafted(candidate) && unit.binding.settings.doubtful === 'apply'
        ? close(unit, candidate, 'discarded', error.message)
        : hold(unit, candidate, error.message);
    }
    if (hasCode(error, 'change_conflict')) {
      await setAsideInUnit(unit, candidate.id, 'stale', error.message);
      return held(candidate, error.message);
    }
    if (hasCode(error, ...FINAL_REFUSALS)) return close(unit, candidate, 'invalid', error.message);
    throw error;
  }
}

/** Handles losing a race for a candidate: gives the other process's receipt, or null if the candidate has been erased. */
async function afterLostRace(binding: Binding, { id }: Candidate, error: unknown): Promise<Ruling | null> {
  if (hasCode(error, 'not_found')) return null;
  const receipt =
    hasCode(error, 'candidate_resolved', 'candidate_decision_conflict') && (await readReceipt(binding, id));
  if (receipt) return receipt;
  throw error;
}

/** The policy's request. Its id depends only on the candidate, so two processes that decide alike get one receipt. */
function request(
  { settings }: Workspace,
  candidate: Candidate,
  reason: string,
  decision: Decision,
): DecisionRequest {
  return {
    requestId: requestIdOf(candidate),
    candidateId: candidate.id,
    decider: 'policy',
    reason,
    decision,
    translated: isTranslating(settings.language),
  };
}

function requestIdOf({ id }: Candidate): string {
  return `policy:${id}`;
}

export function close(
  unit: UnitOfWork<Workspace>,
  candidate: Candidate,
  action: CloseAction,
  reason: string,
): Promise<Receipt> {
  return applyInUnit(unit, request(unit.binding, candidate, reason, { kind: 'close', action }));
}

async function hold(unit: UnitOfWork, candidate: Candidate, reason: string): Promise<Ruling> {
  await setAsideInUnit(unit, candidate.id, 'held', reason);
  return held(candidate, reason);
}

function held({ id }: Candidate, reason: string): Ruling {
  return { candidateId: id, action: 'held', reason, affected: [], surfaceDirty: false };
}
