import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { fields } from '../../formats/messages/fields.js';
import { stableId } from '../../formats/names.js';
import { clientProviderOf } from '../../models/language/providers/connect-client.js';
import { projectPath } from '../../sessions/display.js';
import type { Trigger } from '../../sessions/session-context.js';
import { hookFolder } from '../../store/hook-files.js';
import { openReader } from '../../store/open-reader.js';
import type { StoreOptions } from '../../store/store-options.js';
import { type Bookmark, Bookmarks, isBehind } from './bookmarks.js';
import { type HookPhase, hookClient } from './hook-clients.js';
import { type HookEvent, withIdleTimeout } from './hook-event.js';
import { hasWorker, log, Told } from './hook-state.js';
import { type HookSettings, type LocatedSession, locateSession } from './locate-session.js';

/** How long each step may wait. Capture waits the least, because the worker retries it and nothing retries context. */
const TIMEOUT_MS = { context: 1_500, embedder: 6_000, capture: 500 };

export interface HookOptions extends HookSettings {
  store: StoreOptions;
  /** Search by meaning too. Each prompt then waits for the embedder to load. */
  vectors?: boolean;
  /** The arguments with which Node runs `runHookWorker` under the same settings. */
  workerArguments: string[];
  /** Receives what the client should read from the hook's stdout. */
  onOutput(output: string, phase: HookPhase): void;
  onProblem(problem: string): void;
}

/** Handles one event of a coding agent: gives it context, captures its transcript, or starts the worker. */
export async function handleHookEvent(event: HookEvent, options: HookOptions): Promise<void> {
  const phase = hookClient(options.client).events[event.hook_event_name]?.phase;
  if (!phase) return;
  const folder = hookFolder(options.store.database);
  const bookmarks = new Bookmarks(folder);
  const session = locateSession(event, bookmarks, options);
  const hook = { ...options, event, session, folder, bookmarks };

  switch (phase) {
    case 'prompt':
    case 'files':
      return giveContext(hook, phase);
    case 'start': {
      // Capture first: the last session may have been killed in mid-turn, and the hand-off needs that turn.
      const unread = bookmarks
        .behind()
        .filter(({ subject, scope }) => subject === options.subject && scope === session.scope);
      return captureNow(hook, unread)
        .finally(() => giveContext(hook, phase))
        .finally(() => startWorker(hook));
    }
    case 'pause':
      return captureNow(hook).finally(() => {
        // Calls to the client's own model count against the user's plan, so they wait for the session's end.
        if (!clientProviderOf(options.store.model)) startWorker(hook);
      });
    case 'end':
      // The client may kill a closing session's hooks at any time, so start the worker first.
      startWorker(hook);
      return captureNow(hook);
  }
}

interface Hook extends HookOptions {
  event: HookEvent;
  session: LocatedSession;
  folder: string;
  bookmarks: Bookmarks;
}

/** Outputs the context for an event, if there is any, and records what the session was given. */
async function giveContext(hook: Hook, phase: Trigger['type']): Promise<void> {
  const { event, session, subject } = hook;
  const { source, prompt, cwd, tool_input: input } = event;
  const client = hookClient(hook.client);
  const told = new Told(hook.folder, subject, session.conversation);
  // Only a resumed session still has its earlier context.
  if (phase === 'start' && source !== 'resume') told.clear();
  const known = told.read();
  // Each file is looked up once, since an agent touches it again and again.
  const paths = client
    .filesIn(fields(input))
    .map((path) => projectPath(resolve(cwd ?? session.root, path), session.root))
    .filter((path) => !known.has(stableId(path)));
  if (phase === 'files' && paths.length === 0) return;

  const triggers: Record<Trigger['type'], Trigger> = {
    start: { type: 'start', isFresh: source !== 'resume' && source !== 'compact' },
    prompt: { type: 'prompt', prompt: client.typedIn?.(prompt ?? '') ?? prompt ?? '' },
    files: { type: 'files', paths },
  };
  const embeds = hook.vectors && phase === 'prompt';
  const context = await withIdleTimeout(embeds ? TIMEOUT_MS.embedder : TIMEOUT_MS.context, async () => {
    const options = embeds ? hook.store : { ...hook.store, embedder: false as const };
    const reader = await openReader(options, { subject, scope: session.scope });
    return reader.sessionContext({ ...session, told: known }, triggers[phase]).finally(reader.close);
  });
  told.add([...context.told, ...paths.map((path) => stableId(path))]);
  if (context.text !== '') hook.onOutput(client.output(context.text, event), phase);
}

/** Stores the new messages of some transcripts, by default the session's own. */
async function captureNow(
  { store: options, folder, bookmarks, session, onProblem }: Hook,
  marked: Bookmark[] = session.bookmark ? [session.bookmark] : [],
): Promise<void> {
  const unread = marked.filter(isBehind);
  if (unread.length === 0) return;
  const [{ capture }, { openStore }] = await Promise.all([
    import('./capture.js'),
    import('../../store/open-store.js'),
  ]);
  const report = (problem: string): void => {
    onProblem(problem);
    log(folder, problem);
  };
  // The store is opened without models, so that bad model settings can't stop the capture.
  const withoutModels = { model: undefined, card: undefined, decider: undefined, embedder: false } as const;
  await withIdleTimeout(TIMEOUT_MS.capture, async () => {
    const store = await openStore({ ...options, ...withoutModels });
    try {
      for (const bookmark of unread) await capture(store, bookmarks, bookmark, report);
    } finally {
      await store.close();
    }
  });
}

/** Starts the worker as a detached process, unless one is running. */
function startWorker({ folder, workerArguments, onProblem }: Hook): void {
  if (hasWorker(folder)) return;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  spawn(process.execPath, workerArguments, { detached: true, stdio: 'ignore', windowsHide: true })
    .on('error', (error) => onProblem(error.message))
    .unref();
}
