import { onlyPerson } from '../ledger/episodes/read-episodes.js';
import { requireRecord } from '../ledger/records.js';
import { stageCandidate } from '../ledger/staging.js';
import { SedimentError } from '../memory/errors.js';
import type { Candidate, Outcome } from '../memory/records/candidate.js';
import type { Episode } from '../memory/records/episode.js';
import type { Statement } from '../memory/records/statement.js';
import { type Intent, stateAfter } from '../memory/vocabulary.js';
import type { Workspace } from '../workspace.js';
import { decideCandidate } from './decide.js';
import { type Drafts, verbatim } from './explicit-drafts.js';
import { writeExplicitly } from './explicit-writes.js';

interface Amendment {
  intent: Intent;
  /** The new wording, for `revise`. */
  text?: string;
  reason?: string;
  /** Fails with `change_conflict` unless this is still the head. */
  expectedChangeId?: string;
}

const DEFAULT_REASONS: Record<Intent, string> = {
  revise: 'Corrected.',
  resolve: 'Resolved.',
  retract: 'No longer true.',
  reopen: 'Reopened.',
};

/** Stages a proposal to change one memory, and leaves it pending. */
export async function propose(
  workspace: Workspace,
  memoryId: string,
  amendment: Amendment,
): Promise<Candidate> {
  const { intent, text, reason = DEFAULT_REASONS[intent], expectedChangeId } = amendment;
  const { row, head, citations } = await requireRecord(workspace, memoryId);
  if ((expectedChangeId ?? head.id) !== head.id) {
    throw new SedimentError(
      'change_conflict',
      `Memory ${memoryId} is at ${head.id}, not ${expectedChangeId}.`,
    );
  }
  stateAfter(intent, head.state);
  if ((intent === 'revise') !== (text !== undefined)) {
    throw new SedimentError(
      'invalid_input',
      'text: a revision needs the new wording, and no other change takes one.',
    );
  }

  const proposal = { intent, memoryId, expectedChangeId: head.id, changeReason: reason };
  if (text === undefined)
    return stageCandidate(workspace, {
      producer: workspace.writer,
      draft: head.statement,
      evidence: [],
      proposal,
    });

  const speaker = await speakerOf(workspace, head.statement, citations);
  const { candidates } = await writeExplicitly(
    { ...workspace, scope: row.scope, speaker },
    {
      text,
      shape: (extracted, episode) => [{ ...asRevision(head.statement, extracted, episode), proposal }],
    },
  );
  return candidates[0] as Candidate;
}

/** Proposes a change and decides it at once. Of two that race, the later fails and is never rebased. */
export async function amend(workspace: Workspace, memoryId: string, amendment: Amendment): Promise<Outcome> {
  const candidate = await propose(workspace, memoryId, amendment);
  const outcome = await decideCandidate(workspace, candidate);
  if (outcome.action === 'applied') return outcome;

  const { head } = await requireRecord(workspace, memoryId);
  if (head.id === candidate.proposal?.expectedChangeId) return outcome;
  throw new SedimentError(
    'change_conflict',
    `Memory ${memoryId} changed meanwhile. Your change waits for review as ${candidate.id}.`,
  );
}

/** Whom "I" means in a correction: the workspace's speaker, else the speaker whom the memory is about, else the only person. */
export async function speakerOf(
  workspace: Workspace,
  { entity }: Statement,
  evidence: { speaker: string | null }[],
): Promise<string | undefined> {
  return (
    workspace.speaker ?? evidence.find(({ speaker }) => speaker === entity)?.speaker ?? onlyPerson(workspace)
  );
}

/** The draft of a correction: the new text, with the old statement's permanence, importance and tags. */
export function asRevision(old: Statement, [first, ...others]: Drafts, episode: Episode): Drafts[number] {
  const whole = verbatim(episode);
  // A memory is one statement, so a text that yields several drafts is kept as it was written.
  const { draft } = first && others.length === 0 ? first : whole;
  const { kind, permanence, importance, tags } = old;
  return {
    draft: {
      ...draft,
      kind: draft.predicate === undefined ? kind : draft.kind,
      permanence,
      importance,
      tags,
    },
    evidence: whole.evidence,
  };
}
