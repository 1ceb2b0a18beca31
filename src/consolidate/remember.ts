import { transact } from '../ledger/binding.js';
import { stageCandidate } from '../ledger/staging/stage-candidate.js';
import type { Candidate, Outcome } from '../memory/candidate.js';
import type { Metadata } from '../memory/episode.js';
import type { Kind, Permanence } from '../memory/vocabulary.js';
import type { Workspace } from '../workspace.js';
import { decideCandidate } from './policy/decide-candidate.js';
import { draftDeliberate, storeDeliberate } from './write-deliberately.js';

export interface RememberOptions {
  kind?: Kind;
  permanence?: Permanence;
  at?: string;
  metadata?: Metadata;
  signal?: AbortSignal;
}

/** Stores a text, stages all of it, and decides at once. */
export async function remember(
  workspace: Workspace,
  text: string,
  { kind, permanence, signal, ...source }: RememberOptions = {},
): Promise<{ episodeId: string; results: Outcome[] }> {
  const episode = await storeDeliberate(workspace, text, source);
  const drafted = await draftDeliberate(workspace, episode, signal);
  const candidates = await transact(workspace, async (workspace) => {
    const staged: Candidate[] = [];
    for (const { draft, ...candidate } of drafted) {
      const chosen = { ...draft, kind: kind ?? draft.kind, permanence: permanence ?? draft.permanence };
      staged.push(await stageCandidate(workspace, { ...candidate, draft: chosen }));
    }
    return staged;
  });

  const results: Outcome[] = [];
  for (const candidate of candidates) results.push(await decideCandidate(workspace, candidate, { signal }));
  return { episodeId: episode.id, results };
}
