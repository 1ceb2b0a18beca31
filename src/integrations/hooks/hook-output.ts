import { resolve } from 'node:path';
import { fields } from '../../formats/messages/fields.js';
import { stableId } from '../../formats/names.js';
import { projectPath } from '../../sessions/project-path.js';
import type { Trigger } from '../../sessions/session-context.js';
import type { SessionReader } from '../../store/open-reader.js';
import type { HookClient } from './hook-clients.js';
import type { HookEvent } from './hook-event.js';
import type { LocatedSession } from './locate-session.js';
import type { Told } from './told.js';

/** An event for which a session may get context. */
export interface ContextRequest {
  event: HookEvent;
  phase: Trigger['type'];
  session: LocatedSession;
}

/** What a hook prints for an event, if anything. It records in `told` what the session was given. */
export async function hookOutput(
  client: HookClient,
  { event, phase, session }: ContextRequest,
  told: Told,
  openReader: () => Promise<SessionReader>,
): Promise<string | undefined> {
  const { source, prompt, cwd, tool_input: input } = event;
  // Only a resumed session still has its earlier context.
  if (phase === 'start' && source !== 'resume') told.clear();
  const known = told.read();
  // Each file is looked up once, since an agent touches it again and again.
  const paths = client
    .filesIn(fields(input))
    .map((path) => projectPath(resolve(cwd ?? session.root, path), session.root))
    .filter((path) => !known.has(stableId(path)));
  if (phase === 'files' && paths.length === 0) return undefined;

  const triggers: Record<Trigger['type'], Trigger> = {
    start: { type: 'start', isFresh: source !== 'resume' && source !== 'compact' },
    prompt: { type: 'prompt', prompt: client.typedIn?.(prompt ?? '') ?? prompt ?? '' },
    files: { type: 'files', paths },
  };
  const reader = await openReader();
  const context = await reader
    .sessionContext({ ...session, told: known }, triggers[phase])
    .finally(reader.close);
  told.add([...context.told, ...paths.map((path) => stableId(path))]);
  return context.text === '' ? undefined : client.output(context.text, event);
}
