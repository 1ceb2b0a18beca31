import { fitMetadata } from '../formats/fit-metadata.js';
import { fitName } from '../formats/names.js';
import { transact, writeScope } from '../ledger/binding.js';
import { addEpisodes } from '../ledger/episodes/add-episodes.js';
import { liveEpisodes } from '../ledger/episodes/conversations.js';
import { loadEpisodes } from '../ledger/episodes/read-episodes.js';
import { stageCandidate } from '../ledger/staging.js';
import { limits } from '../memory/limits.js';
import type { Message, Metadata } from '../memory/records/episode.js';
import { parseInstant } from '../memory/time.js';
import { GLOBAL_SCOPE } from '../memory/vocabulary.js';
import type { Workspace } from '../workspace.js';
import { commandLessons } from './commands.js';
import type { Said, Step, TranscriptPage } from './transcript.js';
import { advance, parseWorkState, renderWorkState, WORK_STATE_ID } from './work-state.js';

/** As many as the store takes in one call, however long they are. */
const MESSAGES_AT_ONCE = Math.floor(limits.textPerAdd / limits.message);

/** Where a session runs, for what its transcript doesn't say. */
export interface Whereabouts {
  conversation: string;
  /** The folder in which it started. */
  folder?: string;
  /** The top of its repository. */
  root?: string;
  branch?: string;
  /** `branch` then overrides the transcript's, since some clients note only the first. */
  hasSwitchedBranch?: boolean;
  /** Added to every episode. */
  metadata?: Metadata;
}

/**
 * Stores part of a session as episodes of one conversation: its messages, what its failed commands taught, and the
 * state of its work. Gives how many were new.
 */
export async function recordSession(
  workspace: Workspace,
  page: Pick<TranscriptPage, 'client' | 'conversation' | 'events'>,
  whereabouts: Whereabouts,
): Promise<number> {
  const { speaker, sharePersonal } = workspace;
  const { folder, root = folder, branch, hasSwitchedBranch } = whereabouts;
  const conversation = fitName(page.conversation ?? whereabouts.conversation);
  const labelled = (own?: Metadata): Metadata =>
    fitMetadata(
      { source: page.client, ...whereabouts.metadata },
      {
        ...(folder && { cwd: folder }),
        ...(branch && { branch }),
        ...own,
        ...(hasSwitchedBranch && branch && { branch }),
      },
    );
  // Outside a project, a lesson would be told in every one.
  const lessons = writeScope(workspace) === GLOBAL_SCOPE ? undefined : commandLessons(page.events);
  const steps = page.events.filter((event) => event.type !== 'message');

  let added = 0;
  const waiting: Message[] = [];
  let latest: Said | undefined;
  const flush = async (): Promise<void> => {
    if (waiting.length === 0) return;
    added += (await addEpisodes(workspace, waiting.splice(0), { conversation, speaker, sharePersonal }))
      .added;
  };
  // Notes go in where they arose, so that none comes between a turn's last words and the reply to them.
  for (const event of page.events) {
    if (event.type === 'message') {
      latest = event;
      const { id, role, name, text, at, metadata } = event;
      if (
        waiting.push({ id, role, name, content: text, at, metadata: labelled(metadata) }) === MESSAGES_AT_ONCE
      )
        await flush();
      continue;
    }
    const lesson = event.type === 'run' ? lessons?.get(event) : undefined;
    if (!lesson && event !== steps.at(-1)) continue;
    await flush();
    const at = event.at && parseInstant(event.at) ? event.at : latest?.at;
    const note = { conversation, at, metadata: labelled(latest?.metadata) };
    if (lesson && event.type === 'run') added += await recordLesson(workspace, note, event.id, lesson);
    if (event === steps.at(-1)) added += await recordState(workspace, note, steps, root);
  }
  await flush();
  return added;
}

interface Note {
  conversation: string;
  at: string | undefined;
  metadata: Metadata;
}

/** The commands are the agent's words, so the lesson counts as reported. */
function recordLesson(
  outer: Workspace,
  { conversation, ...note }: Note,
  runId: string,
  lesson: string,
): Promise<number> {
  return transact(outer, async (workspace) => {
    const { added, episodeIds } = await addEpisodes(
      workspace,
      [{ ...note, id: fitName(`lesson-${runId}`), role: 'tool', content: lesson }],
      { conversation, origin: 'model', extract: false, edits: false },
    );
    for (const { id, text } of await loadEpisodes(workspace, episodeIds)) {
      await stageCandidate(workspace, {
        producer: 'extractor',
        draft: { kind: 'lesson', claim: text, tags: ['work', 'command'] },
        evidence: [{ episodeId: id, start: 0, end: text.length }],
      });
    }
    return added;
  });
}

/** No extractor reads the state, so what is only true of this task never becomes a memory. */
function recordState(
  outer: Workspace,
  { conversation, ...note }: Note,
  steps: Step[],
  root: string | undefined,
): Promise<number> {
  return transact(outer, async (workspace) => {
    const stored = await liveEpisodes(workspace, conversation)
      .where('externalId', '=', WORK_STATE_ID)
      .executeTakeFirst();
    const before = parseWorkState(stored?.text);
    const content = renderWorkState(steps.reduce((state, step) => advance(state, step, root), before));
    if (content === renderWorkState(before)) return 0;
    const state = { ...note, id: WORK_STATE_ID, role: 'tool', content } as const;
    return (await addEpisodes(workspace, [state], { conversation, extract: false })).added;
  });
}
