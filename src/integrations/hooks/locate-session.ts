import { resolve } from 'node:path';
import { fitName } from '../../formats/names.js';
import { findRepository } from '../../formats/repository.js';
import { type EpisodeRef, isReadBy } from '../../formats/rules/rule-files.js';
import type { CodingClient } from '../../memory/vocabulary.js';
import type { CurrentSession } from '../../sessions/hand-off.js';
import type { Bookmark, Bookmarks } from './bookmarks.js';
import { hookClient } from './hook-clients.js';
import type { HookEvent } from './hook-event.js';

export interface LocatedSession extends CurrentSession {
  scope: string | undefined;
  /** The top of its repository, or else the folder in which it started. */
  root: string;
  hasLoaded(item: EpisodeRef): boolean;
  /** Undefined if the event names no transcript. */
  bookmark: Bookmark | undefined;
}

export type HookSettings = Pick<Bookmark, 'client' | 'subject' | 'scope' | 'speaker' | 'capture'>;

/** Finds the project that an event's session belongs to, and bookmarks its transcript. */
export function locateSession(
  event: HookEvent,
  bookmarks: Bookmarks,
  settings: HookSettings,
): LocatedSession {
  const { client, subject, speaker } = settings;
  const cwd = event.cwd ?? process.cwd();
  const transcript = event.transcript_path ? resolve(cwd, event.transcript_path) : undefined;
  const session = event.session_id || undefined;
  // The agent may have gone into another repository since, but the session stays with the one that it started in.
  const folder =
    process.env[hookClient(client).projectVariable ?? ''] ||
    (transcript && bookmarks.find({ subject, transcript })?.folder) ||
    cwd;
  const repository = findRepository(folder);
  const scope = settings.scope ?? repository?.scope;
  const root = repository?.root ?? folder;
  // A worktree of the same repository is the same project, on a branch of its own.
  const here = cwd === folder ? repository : findRepository(cwd);
  const branch = (here?.scope === repository?.scope ? here : repository)?.branch;
  const capture = captureMode(settings.capture, repository?.capture);
  return {
    conversation: session && fitName(session),
    scope,
    root,
    branch,
    hasLoaded: isReadBy((client ?? 'claude-code') as CodingClient, root),
    folder: repository && scope === repository.scope ? undefined : folder,
    bookmark:
      transcript === undefined
        ? undefined
        : bookmarks.mark({
            transcript,
            client,
            session,
            subject,
            scope,
            speaker,
            folder,
            root,
            branch,
            capture,
          }),
  };
}

/** Either Sediment's setting or git's can turn capture off. An unrecognised value in git counts as off, to be safe. */
function captureMode(setting: Bookmark['capture'] = true, inGit = 'true'): Bookmark['capture'] {
  if (setting === false || !/^(?:true|yes|on|1|all)$/i.test(inGit)) return false;
  return inGit.toLowerCase() === 'all' ? 'all' : setting;
}
