import { digest, newId } from '../../ledger/keys.js';
import { prominentMemories } from '../../ledger/prominence.js';
import { listScopes, readStoredSurface, saveSurface, saveSurfaceFailure } from '../../ledger/surfaces.js';
import { isModelFailure } from '../../memory/errors.js';
import { MEMORIES_LISTED } from '../../memory/records/surface.js';
import type { Workspace } from '../../workspace.js';

/** What a builder says of its attempt. Another writer may have overtaken it. */
export interface SurfaceOutcome {
  state: 'ready' | 'failed';
  revision: number;
  attemptId: string;
  failure?: string;
}

/** Builds a scope's surface unless it is ready. A model's failure is recorded and reported, not thrown. */
export async function buildSurface(
  workspace: Workspace,
  scope: string,
  signal?: AbortSignal,
): Promise<SurfaceOutcome> {
  const { language } = workspace.settings;
  const { state, revision, row } = await readStoredSurface(workspace, scope, language);
  const attempt = { id: newId('a'), scope, revision, language };
  const outcome = { revision, attemptId: attempt.id };
  if (state === 'ready') return { ...outcome, state };

  const memories = await prominentMemories(workspace, scope, MEMORIES_LISTED);
  const cited = memories.map(({ changeId }) => changeId).sort();
  const sourcesKey = digest(JSON.stringify([workspace.engine.name, language, cited]));
  try {
    const earlier = row?.sourcesKey === sourcesKey && row.points ? JSON.parse(row.points) : undefined;
    const points = await workspace.engine.writeSurface(memories, earlier, { signal });
    await saveSurface(workspace, attempt, { points, sourcesKey });
    return { ...outcome, state: 'ready' };
  } catch (error) {
    if (!isModelFailure(error)) throw error;
    await saveSurfaceFailure(workspace, attempt, error.message);
    return { ...outcome, state: 'failed', failure: error.message };
  }
}

/** Brings every scope's surface up to date, and gives notices. One that failed waits for a change, or for `retry`. */
export async function refreshSurfaces(
  workspace: Workspace,
  { retry, signal }: { retry?: boolean; signal?: AbortSignal },
): Promise<string[]> {
  const notices: string[] = [];
  for (const scope of await listScopes(workspace)) {
    const { state } = await readStoredSurface(workspace, scope, workspace.settings.language);
    if (state === 'ready' || (state === 'failed' && !retry)) continue;
    const { failure } = await buildSurface(workspace, scope, signal);
    if (failure)
      notices.push(
        `The surface of "${scope}" could not be written, so current claims stand in. Consolidate with retry to try again. ${failure}`,
      );
  }
  return notices;
}
