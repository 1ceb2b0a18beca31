import { loadRegistry } from '../ledger/predicates.js';
import { isModelFailure } from '../memory/errors.js';
import { limits } from '../memory/limits.js';
import type { NewCandidate } from '../memory/records/candidate.js';
import type { Episode } from '../memory/records/episode.js';
import { nameKey, statementSchema } from '../memory/records/statement.js';
import { ungrounded } from '../memory/rules/grounding.js';
import { isDenial } from '../memory/text/modality.js';
import { contentStems, overlap, type Range, sentenceRanges } from '../memory/text/spans.js';
import { UNNAMED_USER } from '../memory/vocabulary.js';
import type { Batch } from '../roles.js';
import { isTranslating, type Workspace } from '../workspace.js';

/** A sentence that is too long for a claim goes into the body, and the claim is its opening. */
const OPENING_LENGTH = 200;

/** The selector may drop one word of a sentence, such as "please" or "remember". If it drops more, a condition may be lost. */
const MOST_WORDS_LOST = 1;

/** The permanence and importance of text that is remembered on request and stored as written. */
const EXPLICIT_WRITE = { permanence: 'stable', importance: 0.7 } as const;

/** The candidates that a text yields, before it is known who produced them. */
export type Drafts = Omit<NewCandidate, 'producer'>[];

export async function readLocally(
  workspace: Workspace,
  episode: Episode,
  signal?: AbortSignal,
): Promise<Drafts> {
  const { engine, speaker } = workspace;
  const { candidates } = await engine.local.extract(workspace, batchOf(workspace, episode), { signal });
  const understood = candidates
    .filter(fits)
    .filter((candidate) => losesNothing(candidate, candidates, episode.text));
  const extracted = withVerbatimRest(understood, episode);

  // The other sentences are kept as written, except that "I" becomes the speaker's name and relative dates are spelled
  // out.
  const rest = extracted.filter((item) => !understood.includes(item as NewCandidate) && !item.draft.body);
  const statements = rest.map(({ draft }) => ({
    speaker: speaker ?? UNNAMED_USER,
    text: draft.claim,
    at: episode.at ?? undefined,
  }));
  const drafts = await engine.local.describe(statements, await loadRegistry(workspace), { signal });
  for (const [index, item] of rest.entries()) {
    const draft = drafts[index];
    if (!draft || !fits({ draft })) continue;
    const { claim } = item.draft;
    const isReworded = nameKey(draft.claim).replace(/\.$/, '') !== nameKey(claim).replace(/\.$/, '');
    item.draft = { ...draft, ...EXPLICIT_WRITE, claim: isReworded ? draft.claim : claim };
  }
  return extracted.map((item) => nameTheUser(item, speaker));
}

/** Whether the claims drawn from this sentence cover all of it. */
function losesNothing({ evidence: [span] }: NewCandidate, all: NewCandidate[], text: string): boolean {
  const sentence = span && sentenceRanges(text).find((range) => overlap(range, span));
  if (!sentence) return false;
  const kept = all.flatMap(({ evidence: [own] }) =>
    own && overlap(own, sentence) ? text.slice(own.start, own.end) : [],
  );
  const said = contentStems(kept.join(' '));
  const lost = [...contentStems(text.slice(sentence.start, sentence.end))].filter((stem) => !said.has(stem));
  return (
    lost.length <= MOST_WORDS_LOST &&
    isDenial(text.slice(sentence.start, sentence.end).replace(/^no,/i, '')) === isDenial(kept.join(' '))
  );
}

/**
 * The language model's drafts. Undefined if it fails or any is in doubt, since they are stored unreviewed as the
 * writer's own.
 */
export async function readWithModel(
  workspace: Workspace,
  episode: Episode,
  signal?: AbortSignal,
): Promise<Drafts | undefined> {
  const { engine, speaker, settings } = workspace;
  const grounds = { texts: [episode.text, speaker ?? ''], saidAt: episode.at ? [episode.at] : [] };
  const isFaithful = ({ draft, hold }: NewCandidate): boolean =>
    !hold &&
    !draft.unverified &&
    ungrounded(draft.claim, grounds, { names: !isTranslating(settings.language) }).length === 0;
  try {
    const { candidates = [] } =
      (await engine.refine?.(workspace, batchOf(workspace, episode), { signal })) ?? {};
    const isSound = candidates.length > 0 && candidates.every(fits) && candidates.every(isFaithful);
    return isSound ? withVerbatimRest(candidates, episode) : undefined;
  } catch (error) {
    if (isModelFailure(error)) return undefined;
    throw error;
  }
}

export function verbatim(
  { id, text }: Episode,
  { start, end }: Range = { start: 0, end: text.length },
): Drafts[number] {
  const quoted = text.slice(start, end);
  const words =
    quoted.length <= limits.claim
      ? { claim: quoted }
      : { claim: `${quoted.slice(0, OPENING_LENGTH)}…`, body: quoted };
  return {
    draft: { kind: 'fact', ...EXPLICIT_WRITE, ...words },
    evidence: [{ episodeId: id, start, end }],
  };
}

/** Presents the text as a person's, since extractors skip an assistant's messages. The stored episode keeps its real origin. */
function batchOf({ speaker }: Workspace, episode: Episode): Batch {
  return { episodes: [{ ...episode, role: 'user', origin: 'human', speaker: speaker ?? null }], context: [] };
}

function fits({ draft }: Pick<NewCandidate, 'draft'>): boolean {
  return statementSchema.safeParse(draft).success;
}

/** Adds a verbatim draft for each sentence that no extracted draft covers. */
function withVerbatimRest(understood: Drafts, episode: Episode): Drafts {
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

/** Replaces an agent's "the user" with the host's speaker, so that the memory is compared with that person's others. */
function nameTheUser<Item extends Pick<NewCandidate, 'draft'>>(
  candidate: Item,
  speaker: string | undefined,
): Item {
  const { draft } = candidate;
  if (speaker === undefined || draft.entity !== UNNAMED_USER) return candidate;
  return {
    ...candidate,
    draft: {
      ...draft,
      entity: speaker,
      claim: draft.claim.replace(/\bthe user\b|^user\b/gi, () => speaker),
      mentions: draft.mentions?.map((mention) =>
        mention.name === UNNAMED_USER ? { ...mention, name: speaker } : mention,
      ),
    },
  };
}
