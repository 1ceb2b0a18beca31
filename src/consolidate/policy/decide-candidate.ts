import { applyInUnit } from '../../ledger/apply-candidate.js';
import { asOwner, type Binding } from '../../ledger/binding.js';
import { noSuchCandidate, readReceipt } from '../../ledger/candidates.js';
import type { Placement } from '../../ledger/decision.js';
import { setAsideInUnit } from '../../ledger/staging.js';
import type { UnitOfWork } from '../../ledger/unit-of-work.js';
import { type ErrorCode, hasCode, throwIfAborted } from '../../memory/errors.js';
import type { Candidate, Outcome } from '../../memory/records/candidate.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { chunks } from '../../storage/in-chunks.js';
import type { Workspace } from '../../workspace.js';
import { type Decider, decideBatch } from './apply-placed.js';
import { chooseDecision } from './choose-decision.js';
import { close, held, hold, type Ruling, requestIdOf } from './rulings.js';
import { screenCandidate } from './screen-candidate.js';

/** Candidates to a transaction. More would save few statements, and hold the lock for longer. */
const BATCH_SIZE = 25;

/** The ledger's refusals that no review could overrule. */
const FINAL_REFUSALS: ErrorCode[] = [
  'untrusted_source',
  'invalid_evidence',
  'invalid_input',
  'invalid_state_transition',
  'not_found',
];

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
    const ruling = await applyOrObject(unit, candidate, placement).catch((error) =>
      overtaken(unit.binding, candidate, error),
    );
    return ruling && { ...ruling, claim: candidate.draft.claim };
  },
};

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
        overtaken(workspace, candidate, error),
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

/** If another process was quicker, its decision stands. Null if the candidate has been erased. */
async function overtaken(binding: Binding, { id }: Candidate, error: unknown): Promise<Ruling | null> {
  if (hasCode(error, 'not_found')) return null;
  const receipt =
    hasCode(error, 'candidate_resolved', 'candidate_decision_conflict') && (await readReceipt(binding, id));
  if (receipt) return receipt;
  throw error;
}

async function applyOrObject(
  unit: UnitOfWork<Workspace>,
  candidate: Candidate,
  placement: Placement,
): Promise<Ruling> {
  try {
    return await applyInUnit(unit, await chooseDecision(unit, candidate, placement), placement);
  } catch (error) {
    if (hasCode(error, 'needs_review')) {
      // The ledger objects on grounds of trust, which no setting overrules. With nobody to review it, a draft goes.
      const isDrafted = candidate.producer === 'extractor' || candidate.producer === 'upkeep';
      return isDrafted && unit.binding.settings.doubtful === 'apply'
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
