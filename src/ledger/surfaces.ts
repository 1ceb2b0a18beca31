import type { Memory } from '../memory/records/memory.js';
import { isStanding, type Point, type SurfaceState } from '../memory/records/surface.js';
import type { SurfaceRow } from '../storage/tables.js';
import { type Binding, nowMs, transact } from './binding.js';
import { loadMemories } from './memories.js';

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

/** One scope's surface. Its state is worked out here, so no writer can forget to mark it stale. */
export async function readStoredSurface(
  binding: Binding,
  scope: string,
  language: string | undefined,
): Promise<StoredSurface> {
  const row = await binding.database
    .selectFrom('surfaces')
    .selectAll()
    .where('subject', '=', binding.subject)
    .where('scope', '=', scope)
    .executeTakeFirst();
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

async function readScopeRevision({ database, subject }: Binding, scope: string): Promise<number> {
  const row = await database
    .selectFrom('scopes')
    .select('revision')
    .where('subject', '=', subject)
    .where('scope', '=', scope)
    .executeTakeFirst();
  return row?.revision ?? 0;
}

/** The scopes that have held a memory. */
export async function listScopes({ database, subject }: Binding): Promise<string[]> {
  const rows = await database.selectFrom('scopes').select('scope').where('subject', '=', subject).execute();
  return rows.map(({ scope }) => scope);
}

/** Undefined if time alone has overtaken a source: it has gone dormant, or its announced successor has begun. */
async function withSources(binding: Binding, points: Point[]): Promise<CitedPoint[] | undefined> {
  const ids = new Set(points.flatMap(({ sources }) => sources.map(({ memoryId }) => memoryId)));
  const standing = (await loadMemories(binding, [...ids])).filter(isStanding);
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

/** Stores a surface, unless memory has changed since it was read. So no erased words can come back in one. */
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

/** Marks the surface failed, unless memory has changed since, or a ready surface stands. */
export async function saveSurfaceFailure(
  binding: Binding,
  attempt: SurfaceAttempt,
  failure: string,
): Promise<void> {
  // Hooks read surfaces, and would otherwise load the rules for secrets.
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

/** For erasure: a point may blend several memories, so none can be mended. */
export async function dropSurfaces({ database, subject }: Binding): Promise<void> {
  await database.deleteFrom('surfaces').where('subject', '=', subject).execute();
}

async function upsert(
  { database, subject }: Binding,
  scope: string,
  columns: Partial<SurfaceRow>,
): Promise<void> {
  await database
    .insertInto('surfaces')
    .values({ ...columns, subject, scope })
    .onConflict((conflict) => conflict.columns(['subject', 'scope']).doUpdateSet(columns))
    .execute();
}
