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
import type { Step, TranscriptMessage, TranscriptPage } from './transcript.js';
import { advance, parseWorkState, renderWorkState, WORK_STATE_ID } from './work-state.js';

/** The most messages that always fit in one call to `addEpisodes`. */
const MESSAGES_AT_ONCE = Math.floor(limits.textPerAdd / limits.message);

/** Where a session runs. It fills in what the transcript doesn't record. */
export interface SessionLocation {
  conversation: string;
  /** The folder in which it started. */
  folder?: string;
  /** The top of its repository. */
  root?: string;
  branch?: string;
  /** If true, `branch` overrides the transcript's, since some clients record only the first. */
  hasSwitchedBranch?: boolean;
  /** Added to every episode. */
  metadata?: Metadata;
}

/**
 * Stores part of a session as episodes of one conversation: its messages, the lessons from its failed commands, and its
 * work state. Returns how many episodes were new.
 */
export async function recordSession(
  workspace: Workspace,
  page: Pick<TranscriptPage, 'client' | 'conversation' | 'events'>,
  location: SessionLocation,
): Promise<number> {
  const { speaker, sharePersonal } = workspace;
  const { folder, root = folder, branch, hasSwitchedBranch } = location;
  const conversation = fitName(page.conversation ?? location.conversation);
  const labelled = (own?: Metadata): Metadata =>
    fitMetadata(
      { source: page.client, ...location.metadata },
      {
        ...(folder && { cwd: folder }),
        ...(branch && { branch }),
        ...own,
        ...(hasSwitchedBranch && branch && { branch }),
      },
    );
  // A lesson in the global scope would be shown in every project, so none is stored there.
  const lessons = writeScope(workspace) === GLOBAL_SCOPE ? undefined : commandLessons(page.events);
  const steps = page.events.filter((event) => event.type !== 'message');

  let added = 0;
  const waiting: Message[] = [];
  let latest: TranscriptMessage | undefined;
  const flush = async (): Promise<void> => {
    if (waiting.length === 0) return;
    added += (await addEpisodes(workspace, waiting.splice(0), { conversation, speaker, sharePersonal }))
      .added;
  };
  // Lessons and the work state are stored in event order, so that they never separate a message from its reply.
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

/** Stores a lesson. The agent wrote the commands, so its basis is `reported`. */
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

/** Stores the work state. It is not queued for extraction, so temporary task details never become memories. */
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
