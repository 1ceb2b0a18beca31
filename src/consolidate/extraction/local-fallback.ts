import type { Candidate, NewCandidate } from '../../memory/records/candidate.js';
import type { LongRunning } from '../../memory/reports/progress.js';
import { contentStems, overlap } from '../../memory/text/spans.js';
import type { Batch, Extraction, Extractor } from '../../roles.js';
import type { Workspace } from '../../workspace.js';
import { joinExtractions } from './local-extractor.js';

// A weak model must not leave a store worse than the local engine would, so the local engine reads what the model
// tried to read and got wrong. A sound reply that keeps nothing is left as it is.

type Cited = Pick<NewCandidate, 'evidence'>;

export const FALLBACK_NOTICE =
  "The language model's reply was of no use for some messages, so the local engine read them.";

/** Adds the local engine's candidates for the messages whose items were rejected or held. */
export function withLocalFallback(extract: Extractor): Extractor {
  return async (workspace, batch, options) => {
    const extraction = await extract(workspace, batch, options);
    // A confirmation adds nothing, so it doesn't show that the model understood the message that it cites.
    const usable = extraction.candidates.filter(({ hold, confirms }) => !hold && !confirms);
    const failures = [
      ...extraction.rejected.map(({ episodeIds = [] }) => episodeIds),
      ...extraction.candidates.filter(({ hold }) => hold).map(episodesOf),
    ];
    // If most of a reply is wrong, what it left out can't be trusted either.
    const failed = new Set(
      failures.length > usable.length ? batch.episodes.map(({ id }) => id) : failures.flat(),
    );
    if (failed.size === 0) return extraction;

    const local = (await readInsteadOfModel(workspace, batch, options)).filter(
      (candidate) => !usable.some((other) => shareWords(candidate, other)),
    );
    const isWanted = (candidate: NewCandidate): boolean => episodesOf(candidate).some((id) => failed.has(id));
    const first = local.findIndex(isWanted);
    if (first === -1) return extraction;
    // A later message may correct one of these, so later changes are added with them.
    const candidates = local.slice(first).filter((one) => isWanted(one) || one.draft.marksChange);
    const added: Extraction = { candidates, rejected: [], notices: [FALLBACK_NOTICE] };
    return joinExtractions(batch.episodes, [extraction, added]);
  };
}

/** The local engine's candidates. There are none if the application limits what is kept, since it can't obey that. */
export async function readInsteadOfModel(
  workspace: Workspace,
  batch: Batch,
  options?: LongRunning,
): Promise<NewCandidate[]> {
  if (workspace.settings.instructions) return [];
  return (await workspace.engine.local.extract(workspace, batch, options)).candidates;
}

/**
 * Leaves out what the local engine staged when an earlier attempt at the batch failed, even in other words. It is done
 * before staging, because by now the earlier candidate may be held, discarded or retracted, and deciding compares a
 * candidate only with memories, and takes a retracted one as said again.
 */
export function withoutRepeats(
  extraction: Extraction,
  { episodes }: Batch,
  earlier: Candidate[],
): Extraction {
  const texts = new Map(episodes.map(({ id, text }) => [id, text]));
  const candidates = extraction.candidates.filter((candidate) => {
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
  return { ...extraction, candidates };
}

/** A candidate's evidence, without the turns that are cited only as context. */
function statedSpans({ evidence }: Cited): NewCandidate['evidence'] {
  return evidence.filter(({ context }) => !context);
}

function episodesOf(candidate: NewCandidate): string[] {
  return statedSpans(candidate).map(({ episodeId }) => episodeId);
}

/** Whether two candidates quote some of the same words of a message. */
function shareWords(a: Cited, b: Cited): boolean {
  return statedSpans(a).some((span) =>
    statedSpans(b).some((other) => span.episodeId === other.episodeId && overlap(span, other)),
  );
}
