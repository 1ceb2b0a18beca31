import type { Memory } from '../../memory/records/memory.js';
import { isStanding, type Point, type SurfaceState } from '../../memory/records/surface.js';
import type { SurfaceRow } from '../../storage/tables.js';
import type { Binding } from '../binding.js';
import { loadMemories } from '../records/read-memories.js';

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

export async function readScopeRevision({ database, subject }: Binding, scope: string): Promise<number> {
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
