import { withUnit } from '../../ledger/unit-of-work.js';
import { SedimentError } from '../../memory/errors.js';
import type { Candidate } from '../../memory/records/candidate.js';
import type { Workspace } from '../../workspace.js';
import { close, held, hold, type Ruling } from './rulings.js';

/** Asks the host's settings first. Undefined lets the candidate through to the decider. */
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
