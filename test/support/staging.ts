import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { addEpisodes } from '../../src/ledger/episodes/add-episodes.js';
import { stageCandidate } from '../../src/ledger/staging.js';

/** Stages what an extractor might have drawn from one message, and leaves it pending. */
export async function stage(workspace, claim, { said = claim, role = 'user', draft = {}, ...more } = {}) {
  const { episodeIds } = await addEpisodes(workspace, [{ role, content: said }], { extract: false });
  return stageCandidate(workspace, {
    producer: 'extractor',
    draft: { kind: 'fact', claim, ...draft },
    evidence: [{ episodeId: episodeIds[0], start: 0, end: said.length }],
    ...more,
  });
}

/** A memory that a person stated, in exactly these words. */
export async function known(memory, workspace, claim, options) {
  const { id } = await stage(workspace, claim, options);
  const { affected } = await memory.decide(id, { action: 'apply' });
  return memory.show(affected[0].memoryId);
}

/** The input of MemoryApplyCandidate that applies a candidate as it stands, but for the overrides. */
export function applying({ id, draft, proposal }, { target, ...memory } = {}) {
  const proposed = proposal && {
    kind: 'revise',
    memory_id: proposal.memoryId,
    expected_change_id: proposal.expectedChangeId,
  };
  return {
    request_id: randomUUID(),
    candidate_id: id,
    reason: 'The quote bears it out.',
    decision: {
      kind: 'apply',
      target: target ?? proposed ?? { kind: 'create' },
      memory: {
        kind: draft.kind,
        state: { resolve: 'resolved', retract: 'retracted' }[proposal?.intent] ?? 'active',
        claim: draft.claim,
        why_useful: 'It will come up again.',
        change_reason: proposal?.changeReason ?? 'New.',
        ...memory,
      },
    },
  };
}

export function closing({ id }, action = 'discarded', more = {}) {
  return {
    request_id: randomUUID(),
    candidate_id: id,
    reason: 'Only small talk.',
    decision: { kind: 'close', action, ...more },
  };
}

export const revising = ({ id, changeId }) => ({
  kind: 'revise',
  memory_id: id,
  expected_change_id: changeId,
});
export const refTo = ({ id, changeId }) => ({ memory_id: id, change_id: changeId });
export const refusal = (code) => ({ status: 'error', error: { code, message: expect.any(String) } });
