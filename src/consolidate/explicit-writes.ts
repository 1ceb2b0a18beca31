import { nowMs, transact, writeScope } from '../ledger/binding.js';
import { loadCandidates } from '../ledger/candidates.js';
import { addEpisodes, prepareMessage } from '../ledger/episodes/add-episodes.js';
import { onlyPerson } from '../ledger/episodes/read-episodes.js';
import { stageCandidates, unlessRefused } from '../ledger/staging.js';
import { withUnit } from '../ledger/unit-of-work.js';
import { postponeSubject } from '../ledger/work/lease.js';
import { isDue, markDue } from '../ledger/work/queue.js';
import { idsOf } from '../memory/collections.js';
import { SedimentError } from '../memory/errors.js';
import type { Candidate, Outcome } from '../memory/records/candidate.js';
import type { Episode, Metadata } from '../memory/records/episode.js';
import { cleanText } from '../memory/text/clean-text.js';
import { toIso } from '../memory/time.js';
import type { Kind, Permanence } from '../memory/vocabulary.js';
import { embedPending } from '../recall/embed-pending.js';
import type { Workspace } from '../workspace.js';
import { close, decideCandidates } from './decide.js';
import { type Drafts, readLocally, readWithModel } from './explicit-drafts.js';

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
  const { episodeId, candidates } = await writeExplicitly(
    { ...workspace, speaker },
    {
      ...options,
      text,
      shape: (extracted) =>
        extracted.map(({ draft, ...candidate }) => ({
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

/**
 * How long background workers wait before deciding the local engine's drafts, to give the language model time to
 * replace them.
 */
const MODEL_HEAD_START_MS = 2 * 60_000;

interface TextToStore {
  text: string;
  at?: string;
  metadata?: Metadata;
}

interface ExplicitText extends TextToStore {
  /** Adjusts an engine's drafts before they are staged. */
  shape(extracted: Drafts, episode: Episode): Drafts;
  signal?: AbortSignal;
}

/**
 * Stores text that a person or an agent wants remembered, with the local engine's candidates, in one transaction. So
 * the memory is made even if everything after that fails. A language model is then asked for better drafts.
 */
export async function writeExplicitly(
  unscoped: Workspace,
  given: ExplicitText,
): Promise<{ episodeId: string; candidates: Candidate[] }> {
  const workspace = { ...unscoped, scope: writeScope(unscoped) };
  const { shape, signal } = given;
  const asksModel = workspace.engine.refine !== undefined;
  const episode = await previewEpisode(workspace, given);
  const local = shape(await readLocally(workspace, episode, signal), episode);

  const stored = await transact(workspace, async (workspace) => {
    const mayWait = asksModel && !(await isDue(workspace));
    const episodeId = await store(workspace, given);
    const candidates = await stage(workspace, local, episodeId);
    if (mayWait) await postponeSubject(workspace, MODEL_HEAD_START_MS);
    return { episodeId, candidates };
  });
  if (asksModel) {
    const better = await readWithModel(workspace, episode, signal);
    await transact(workspace, async (workspace) => {
      await markDue(workspace);
      if (better && (await withdraw(workspace, stored.candidates)))
        stored.candidates = await stage(workspace, shape(better, episode), stored.episodeId);
    });
  }
  await embedPending(workspace, { signal, only: [stored.episodeId] });
  return stored;
}

function messageOf({ writer, speaker }: Workspace, { text: content, at }: TextToStore) {
  return writer === 'person'
    ? ({ role: 'user', name: speaker, content, at } as const)
    : ({ role: 'assistant', content, at } as const);
}

/** The episode as it will be stored, for the engines to read. Its id and position are not known yet. */
export async function previewEpisode(
  workspace: Workspace,
  given: TextToStore,
  field = 'text',
): Promise<Episode> {
  const message = await prepareMessage(messageOf(workspace, given), given);
  if (!message.text)
    throw new SedimentError(
      'invalid_input',
      `${field}: nothing is left once private and recalled text is removed.`,
    );
  const now = toIso(nowMs(workspace));
  return {
    ...message,
    id: 'e1',
    scope: workspace.scope,
    conversation: null,
    position: 0,
    origin: 'human',
    at: message.at ?? now,
    recordedAt: now,
  };
}

async function store(workspace: Workspace, given: ExplicitText): Promise<string> {
  const options = { metadata: given.metadata, sharePersonal: workspace.sharePersonal, extract: false };
  const { episodeIds } = await addEpisodes(workspace, [messageOf(workspace, given)], options);
  return episodeIds[0] as string;
}

async function stage(workspace: Workspace, extracted: Drafts, episodeId: string): Promise<Candidate[]> {
  const drafts = extracted.map((candidate) => {
    const evidence = candidate.evidence.map((span) => ({ ...span, episodeId }));
    return { ...candidate, evidence, producer: workspace.writer };
  });
  return (await stageCandidates(workspace, drafts)).map(unlessRefused);
}

/** Discards the local engine's candidates. If any has been decided or erased meanwhile, it discards none and gives false. */
async function withdraw(workspace: Workspace, candidates: Candidate[]): Promise<boolean> {
  const stored = await loadCandidates(workspace, idsOf(candidates));
  if (stored.filter(({ status }) => status === 'pending').length < candidates.length) return false;
  await withUnit(workspace, async (unit) => {
    for (const candidate of candidates)
      await close(
        unit,
        candidate,
        'discarded',
        "A language model's reading of the same words took its place.",
      );
  });
  return true;
}
