import { isModelFailure } from '../../memory/errors.js';
import { limits } from '../../memory/limits.js';
import type { NewCandidate } from '../../memory/records/candidate.js';
import type { Episode } from '../../memory/records/episode.js';
import { statementSchema } from '../../memory/records/statement.js';
import { ungrounded } from '../../memory/rules/grounding.js';
import { overlap } from '../../memory/text/cut-text.js';
import { type Range, sentenceRanges } from '../../memory/text/sentences.js';
import { type Workspace, withoutModel } from '../../workspace.js';
import { chainedExtractor } from '../extraction/chained-extractor.js';
import { chooseExtractor } from '../extraction/choose-extractor.js';
import type { Batch } from '../extraction/extractor.js';
import { isTranslating } from '../is-translating.js';
import { nameTheUser } from './name-the-user.js';
import { withSentenceEnds } from './sentence-ends.js';

/** A sentence that is too long for a claim goes into the body, and the claim is its opening. */
const OPENING_LENGTH = 200;

export type Reading = Omit<NewCandidate, 'producer'>[];

export async function readLocally(
  workspace: Workspace,
  episode: Episode,
  signal?: AbortSignal,
): Promise<Reading> {
  const { candidates } = await chainedExtractor(withoutModel(workspace), batchOf(workspace, episode), signal);
  const named = candidates.map((candidate) => nameTheUser(candidate, workspace.speaker));
  return completed(withSentenceEnds(named, episode.text).filter(fits), episode);
}

/** Nothing if the model fails, or leaves a doubt: its wording will pass for the writer's own, and nobody reviews it. */
export async function readWithModel(
  workspace: Workspace,
  episode: Episode,
  signal?: AbortSignal,
): Promise<Reading | undefined> {
  const { engine, speaker, settings } = workspace;
  const grounds = { texts: [episode.text, speaker ?? ''], saidAt: episode.at ? [episode.at] : [] };
  const isFaithful = ({ draft, hold }: NewCandidate): boolean =>
    !hold && ungrounded(draft.claim, grounds, { names: !isTranslating(settings.language) }).length === 0;
  try {
    const { extract } = await chooseExtractor(engine);
    const { candidates } = await extract(workspace, batchOf(workspace, episode), signal);
    const isSound = candidates.length > 0 && candidates.every(fits) && candidates.every(isFaithful);
    return isSound ? completed(candidates, episode) : undefined;
  } catch (error) {
    if (isModelFailure(error)) return undefined;
    throw error;
  }
}

export function verbatim(
  { id, text }: Episode,
  { start, end }: Range = { start: 0, end: text.length },
): Reading[number] {
  const quoted = text.slice(start, end);
  const words =
    quoted.length <= limits.claim
      ? { claim: quoted }
      : { claim: `${quoted.slice(0, OPENING_LENGTH)}…`, body: quoted };
  return {
    draft: { kind: 'fact', permanence: 'stable', importance: 0.7, ...words },
    evidence: [{ episodeId: id, start, end }],
  };
}

/** Extractors pass over an assistant's words, but these were meant to be remembered. The ledger still sees who wrote them. */
function batchOf({ speaker }: Workspace, episode: Episode): Batch {
  return { episodes: [{ ...episode, role: 'user', origin: 'human', speaker: speaker ?? null }], context: [] };
}

function fits({ draft }: NewCandidate): boolean {
  return statementSchema.safeParse(draft).success;
}

/** What an engine understood, and every other sentence as it stands. */
function completed(understood: Reading, episode: Episode): Reading {
  const { text } = episode;
  const covered = understood.flatMap(({ evidence }) => evidence.filter(({ context }) => !context));
  const left = sentenceRanges(text).filter(
    (range) =>
      !covered.some((span) => overlap(span, range)) &&
      /[\p{L}\p{N}]/u.test(text.slice(range.start, range.end)),
  );
  // When nothing was understood, the sentences may need each other, so they stay together.
  if (understood.length === 0 && (text.length <= limits.claim || left.length === 0))
    return [verbatim(episode)];
  return [...understood, ...left.map((range) => verbatim(episode, range))].sort(
    (a, b) => (a.evidence[0]?.start ?? 0) - (b.evidence[0]?.start ?? 0),
  );
}
