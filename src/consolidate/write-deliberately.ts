import { writeScope } from '../ledger/binding.js';
import { addEpisodes } from '../ledger/episodes/add-episodes.js';
import { loadEpisodes } from '../ledger/read-episodes.js';
import type { NewCandidate } from '../memory/candidate.js';
import { overlap } from '../memory/cut-text.js';
import type { Episode, Metadata } from '../memory/episode.js';
import { isModelFailure, SedimentError } from '../memory/errors.js';
import { ungrounded } from '../memory/grounding.js';
import { limits } from '../memory/limits.js';
import { type Range, sentenceRanges } from '../memory/sentences.js';
import { type Workspace, withoutModel } from '../workspace.js';
import { chainedExtractor } from './extraction/chained-extractor.js';
import { chooseExtractor } from './extraction/choose-extractor.js';
import { withSentenceEnds } from './extraction/sentence-ends.js';
import { isTranslating } from './policy/decide-candidate.js';

/** Stores words that a person or an agent wants remembered. They are not queued: the caller stages their candidates. */
export async function storeDeliberate(
  workspace: Workspace,
  text: string,
  { at, metadata }: { at?: string; metadata?: Metadata } = {},
): Promise<Episode> {
  const { writer, speaker, sharePersonal } = workspace;
  const message = {
    role: writer === 'person' ? 'user' : 'assistant',
    name: writer === 'person' ? speaker : undefined,
    content: text,
    at,
  } as const;
  const { episodeIds } = await addEpisodes(workspace, [message], { metadata, sharePersonal, extract: false });
  const [episode] = await loadEpisodes(workspace, episodeIds);
  if (!episode)
    throw new SedimentError(
      'invalid_input',
      'text: nothing is left once private and recalled text is removed.',
    );
  return episode;
}

/** Candidates for all of a deliberate text: what the engine understands, and every other sentence as it stands. */
export async function draftDeliberate(
  workspace: Workspace,
  episode: Episode,
  signal?: AbortSignal,
): Promise<NewCandidate[]> {
  const understood = await understand(workspace, episode, signal);
  const covered = understood.flatMap(({ evidence }) => evidence.filter(({ context }) => !context));
  const left = sentenceRanges(episode.text).filter(
    (range) =>
      !covered.some((span) => overlap(span, range)) &&
      /[\p{L}\p{N}]/u.test(episode.text.slice(range.start, range.end)),
  );
  // When nothing was understood, the sentences may need each other, so they stay together.
  const whole = understood.length === 0 && episode.text.length <= limits.claim;
  const verbatim = (whole ? [{ start: 0, end: episode.text.length }] : left).map((range) =>
    verbatimCandidate(episode, range),
  );
  return [...understood, ...verbatim]
    .sort((a, b) => (a.evidence[0]?.start ?? 0) - (b.evidence[0]?.start ?? 0))
    .map((candidate) => ({ ...candidate, producer: workspace.writer }));
}

export function verbatimCandidate({ id, text }: Episode, { start, end }: Range): NewCandidate {
  const quoted = text.slice(start, end);
  const fits = quoted.length <= limits.claim;
  return {
    producer: 'person',
    draft: {
      kind: 'fact',
      permanence: 'stable',
      importance: 0.7,
      ...(fits ? { claim: quoted } : { claim: `${quoted.slice(0, 200)}…`, body: quoted }),
    },
    evidence: [{ episodeId: id, start, end }],
  };
}

async function understand(owner: Workspace, episode: Episode, signal?: AbortSignal): Promise<NewCandidate[]> {
  const workspace = { ...owner, scope: writeScope(owner) };
  // Extractors pass over an assistant's words, but these were meant to be remembered. The ledger still sees who wrote them.
  const batch = {
    episodes: [
      {
        ...episode,
        role: 'user',
        origin: 'human',
        speaker: episode.speaker ?? workspace.speaker ?? null,
      } as const,
    ],
    context: [],
  };
  if (workspace.engine.kind !== 'local') {
    try {
      const { extract } = await chooseExtractor(workspace.engine);
      const { candidates } = await extract(workspace, batch, signal);
      if (candidates.length > 0 && candidates.every((candidate) => isFaithful(workspace, candidate, episode)))
        return candidates;
    } catch (error) {
      if (!isModelFailure(error)) throw error;
    }
  }
  const { candidates } = await chainedExtractor(withoutModel(workspace), batch, signal);
  return withSentenceEnds(candidates, episode.text);
}

/** A model's wording will pass for the writer's own, and nobody reviews it, so it must leave no doubt. */
function isFaithful(
  { speaker, settings }: Workspace,
  { draft, hold }: NewCandidate,
  { text, at }: Episode,
): boolean {
  const grounds = { texts: [text, speaker ?? ''], saidAt: at ? [at] : [] };
  return !hold && ungrounded(draft.claim, grounds, { names: !isTranslating(settings.language) }).length === 0;
}
