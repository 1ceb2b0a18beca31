import type { Memory } from '../memory/records/memory.js';
import { isSurfaceable, type Point, type SurfaceState } from '../memory/records/surface.js';
import type { SurfaceRow } from '../storage/tables.js';
import { type Binding, nowMs, transact } from './binding.js';
import { loadMemories } from './memories.js';
import { deleteFrom, selectFrom, upsertRows } from './queries.js';

export interface CitedPoint extends Point {
  /** Its sources, as they stand now. */
  memories: Memory[];
}

export interface StoredSurface {
  scope: string;
  state: SurfaceState;
  /** The scope's revision now; 0 if it has never held a memory. */
  revision: number;
  row: SurfaceRow | undefined;
  /** Empty unless it is ready. */
  points: CitedPoint[];
}

/** Reads one scope's surface. Its state is computed on each read, so writers don't have to mark it stale. */
export async function readStoredSurface(
  binding: Binding,
  scope: string,
  language: string | undefined,
): Promise<StoredSurface> {
  const row = await selectFrom(binding, 'surfaces').selectAll().where('scope', '=', scope).executeTakeFirst();
  const revision = await readScopeRevision(binding, scope);
  const found = { scope, revision, row, points: [] };

  // A reader with no language of its own, such as a hook, takes the surface in whichever it was built.
  const inLanguage = language === undefined || row?.language === language;
  if (row?.points && row.revision === revision && inLanguage) {
    const points = await withSources({ ...binding, scope }, JSON.parse(row.points));
    if (points) return { ...found, state: 'ready', points };
  }
  if (row?.failedRevision === revision) return { ...found, state: 'failed' };
  return { ...found, state: row?.points ? 'stale' : 'ungenerated' };
}

async function readScopeRevision(binding: Binding, scope: string): Promise<number> {
  const row = await selectFrom(binding, 'scopes')
    .select('revision')
    .where('scope', '=', scope)
    .executeTakeFirst();
  return row?.revision ?? 0;
}

/** The scopes that have held a memory. */
export async function listScopes(binding: Binding): Promise<string[]> {
  const rows = await selectFrom(binding, 'scopes').select('scope').execute();
  return rows.map(({ scope }) => scope);
}

/**
 * Loads the points' sources. Undefined if a source has since gone dormant, or its announced successor has taken effect.
 */
async function withSources(binding: Binding, points: Point[]): Promise<CitedPoint[] | undefined> {
  const ids = new Set(points.flatMap(({ sources }) => sources.map(({ memoryId }) => memoryId)));
  const standing = (await loadMemories(binding, [...ids])).filter(isSurfaceable);
  const byChange = new Map(standing.map((memory) => [memory.changeId, memory]));
  const cited = points.map((point) => ({
    ...point,
    memories: point.sources.flatMap(({ changeId }) => byChange.get(changeId) ?? []),
  }));
  return cited.every(({ sources, memories }) => memories.length === sources.length) ? cited : undefined;
}

/** One attempt to build a scope's surface. */
export interface SurfaceAttempt {
  id: string;
  scope: string;
  /** The scope's revision before its memories were read. */
  revision: number;
  language: string | undefined;
}

/** Stores a surface, unless memory has changed since it was read. This keeps erased text from coming back. */
export function saveSurface(
  binding: Binding,
  { scope, revision, language }: SurfaceAttempt,
  { points, sourcesKey }: { points: Point[]; sourcesKey: string },
): Promise<void> {
  return transact(binding, async (binding) => {
    if ((await readScopeRevision(binding, scope)) !== revision) return;
    await upsert(binding, scope, {
      revision,
      language: language ?? null,
      sourcesKey,
      points: JSON.stringify(points),
      builtAt: nowMs(binding),
      failedRevision: null,
      failureId: null,
      failure: null,
    });
  });
}

/** Marks the surface as failed, unless memory has changed since or another attempt has succeeded. */
export async function saveSurfaceFailure(
  binding: Binding,
  attempt: SurfaceAttempt,
  failure: string,
): Promise<void> {
  // Imported lazily, so that hooks can read surfaces without loading the secret scanners.
  const { cleanText } = await import('../memory/text/clean-text.js');
  return transact(binding, async (binding) => {
    const { state, revision } = await readStoredSurface(binding, attempt.scope, attempt.language);
    if (state === 'ready' || revision !== attempt.revision) return;
    await upsert(binding, attempt.scope, {
      failedRevision: revision,
      failureId: attempt.id,
      failure: cleanText(failure),
    });
  });
}

/** Deletes the surfaces after an erasure. A point may blend several memories, so it can't be edited. */
export async function dropSurfaces(binding: Binding): Promise<void> {
  await deleteFrom(binding, 'surfaces').execute();
}

function upsert(binding: Binding, scope: string, columns: Partial<SurfaceRow>): Promise<void> {
  return upsertRows(binding, 'surfaces', ['scope'], [{ ...columns, subject: binding.subject, scope }]);
}
