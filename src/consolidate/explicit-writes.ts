import { nowMs, transact, writeScope } from '../ledger/binding.js';
import { loadCandidates } from '../ledger/candidates.js';
import { addEpisodes, prepareMessage } from '../ledger/episodes/add-episodes.js';
import { onlyPerson } from '../ledger/episodes/read-episodes.js';
import { stageCandidates, unlessRefused } from '../ledger/staging.js';
import { withUnit } from '../ledger/unit-of-work.js';
import { postponeSubject } from '../ledger/work/lease.js';
import { isDue, markDue } from '../ledger/work/queue.js';
import { SedimentError } from '../memory/errors.js';
import type { Candidate, Outcome } from '../memory/records/candidate.js';
import type { Episode, Metadata } from '../memory/records/episode.js';
import { cleanText } from '../memory/text/clean-text.js';
import { toIso } from '../memory/time.js';
import type { Kind, Permanence } from '../memory/vocabulary.js';
import { embedPending } from '../recall/embed-pending.js';
import type { Workspace } from '../workspace.js';
import { close, decideCandidates } from './decide.js';
import { type Reading, readLocally, readWithModel } from './explicit-drafts.js';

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

/** How long background workers leave the local reading undecided, while a model works on its own. */
const MODEL_HEAD_START_MS = 2 * 60_000;

export interface ExplicitText {
  text: string;
  at?: string;
  metadata?: Metadata;
  /** Turns what an engine read in the text into what is staged. */
  shape(reading: Reading, episode: Episode): Reading;
  signal?: AbortSignal;
}

/**
 * Stores words that a person or an agent wants kept, in one transaction with the local engine's candidates. So
 * whatever happens afterwards, the next consolidation makes the memory. Only then is a language model asked.
 */
export async function writeExplicitly(
  unscoped: Workspace,
  given: ExplicitText,
): Promise<{ episodeId: string; candidates: Candidate[] }> {
  const workspace = { ...unscoped, scope: writeScope(unscoped) };
  const { shape, signal } = given;
  const asksModel = workspace.engine.refine !== undefined;
  const episode = await preview(workspace, given);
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

function messageOf({ writer, speaker }: Workspace, { text: content, at }: ExplicitText) {
  return writer === 'person'
    ? ({ role: 'user', name: speaker, content, at } as const)
    : ({ role: 'assistant', content, at } as const);
}

/** The episode as it will be stored, for the engines to read. Its id and place are not known yet. */
async function preview(workspace: Workspace, given: ExplicitText): Promise<Episode> {
  const message = await prepareMessage(messageOf(workspace, given), given);
  if (!message.text)
    throw new SedimentError(
      'invalid_input',
      'text: nothing is left once private and recalled text is removed.',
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

async function stage(workspace: Workspace, reading: Reading, episodeId: string): Promise<Candidate[]> {
  const drafts = reading.map((candidate) => {
    const evidence = candidate.evidence.map((span) => ({ ...span, episodeId }));
    return { ...candidate, evidence, producer: workspace.writer };
  });
  return (await stageCandidates(workspace, drafts)).map(unlessRefused);
}

/** False, and nothing is closed, if a decider or an erasure has got to any of them. */
async function withdraw(workspace: Workspace, candidates: Candidate[]): Promise<boolean> {
  const stored = await loadCandidates(
    workspace,
    candidates.map(({ id }) => id),
  );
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
