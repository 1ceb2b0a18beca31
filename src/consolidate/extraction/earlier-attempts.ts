import { stagedByEarlierAttempts } from '../../ledger/work/rereads.js';
import type { NewCandidate } from '../../memory/records/candidate.js';
import { contentStems } from '../../memory/text/spans.js';
import type { Batch } from '../../roles.js';
import type { Workspace } from '../../workspace.js';
import { shareWords, statedSpans } from './local-fallback.js';

/**
 * Leaves out what an earlier attempt at this batch has staged, even in other words. Deciding would not catch these
 * repeats: it doesn't compare claims from one message, and takes a retracted claim that is staged again as said again.
 */
export async function withoutRepeats(
  workspace: Workspace,
  { episodes }: Batch,
  candidates: NewCandidate[],
): Promise<NewCandidate[]> {
  if (candidates.length === 0) return candidates;
  const texts = new Map(episodes.map(({ id, text }) => [id, text]));
  const earlier = await stagedByEarlierAttempts(workspace, [...texts.keys()]);

  return candidates.filter((candidate) => {
    const sameSource = earlier.filter((other) => shareWords(candidate, other));
    if (sameSource.length === 0) return true;
    // One sentence may state several facts. A claim is a new one if the earlier claims lack at least half of the words
    // that it takes from the sentence.
    const quoted = contentStems(
      statedSpans(candidate)
        .map(({ episodeId, start, end }) => texts.get(episodeId)?.slice(start, end))
        .join(' '),
    );
    const known = contentStems(sameSource.map((other) => other.draft.claim).join(' '));
    const taken = [...contentStems(candidate.draft.claim)].filter((stem) => quoted.has(stem));
    const added = taken.filter((stem) => !known.has(stem));
    return added.length > 0 && added.length >= taken.length / 2;
  });
}
