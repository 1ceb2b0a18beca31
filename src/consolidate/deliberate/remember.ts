import { onlyPerson } from '../../ledger/episodes/read-episodes.js';
import type { Outcome } from '../../memory/records/candidate.js';
import type { Metadata } from '../../memory/records/episode.js';
import { cleanText } from '../../memory/text/clean-text.js';
import type { Kind, Permanence } from '../../memory/vocabulary.js';
import type { Workspace } from '../../workspace.js';
import { decideCandidates } from '../policy/decide-candidate.js';
import { writeDeliberately } from './write-deliberately.js';

export interface RememberOptions {
  kind?: Kind;
  permanence?: Permanence;
  tags?: string[];
  at?: string;
  metadata?: Metadata;
  signal?: AbortSignal;
}

/** Stores a text, stages all of it, and decides at once. */
export async function remember(
  workspace: Workspace,
  text: string,
  { kind, permanence, tags, ...options }: RememberOptions = {},
): Promise<{ episodeId: string; results: Outcome[] }> {
  const { signal } = options;
  const kept = tags && [...new Set(tags.map((tag) => cleanText(tag)))].filter(Boolean);
  const speaker = workspace.speaker ?? (await onlyPerson(workspace));
  const { episodeId, candidates } = await writeDeliberately(
    { ...workspace, speaker },
    {
      ...options,
      text,
      shape: (reading) =>
        reading.map(({ draft, ...candidate }) => ({
          ...candidate,
          draft: {
            ...draft,
            kind: kind ?? draft.kind,
            permanence: permanence ?? draft.permanence,
            tags: kept ?? draft.tags,
          },
        })),
    },
  );
  const results: Outcome[] = [];
  for await (const outcome of decideCandidates(workspace, candidates, { signal })) results.push(outcome);
  // Ids sort by the time of staging, which is the order of the text.
  results.sort((a, b) => (a.candidateId < b.candidateId ? -1 : 1));
  return { episodeId, results };
}
