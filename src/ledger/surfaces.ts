import type { Memory } from '../memory/records/memory.js';
import { forSurface, isSurfaceable, type Point, type SurfaceState } from '../memory/records/surface.js';
import { prominenceAt, rankOf } from '../memory/rules/strength.js';
import { permanences } from '../memory/vocabulary.js';
import { inChunks, selectEach } from '../storage/in-chunks.js';
import type { ProminenceRow, SurfaceRow } from '../storage/tables.js';
import { type Binding, nowMs, transact } from './binding.js';
import { loadMemories, readSignals, toMemory } from './memories.js';
import { deleteFrom, selectFrom, upsertRows } from './queries.js';
import type { MemoryRecord } from './records.js';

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

/** How many times `limit` to load, since `forSurface` drops some. */
const OVERFETCH = 2;

/** The memories of one scope that belong on its surface, best first. The store's size adds no cost. */
export async function prominentMemories(binding: Binding, scope: string, limit: number): Promise<Memory[]> {
  const { database } = binding;
  const ranked = selectFrom(binding, 'prominence')
    .selectAll()
    .where('scope', '=', scope)
    .orderBy('rank', 'desc')
    .orderBy('memoryId', 'desc')
    .limit(limit);
  const rows = await selectEach(
    database,
    permanences.map((permanence) => ranked.where('permanence', '=', permanence)),
  );
  const now = nowMs(binding);
  const ids = rows
    .sort((a, b) => prominenceAt(now, b) - prominenceAt(now, a))
    .slice(0, OVERFETCH * limit)
    .map(({ memoryId }) => memoryId);
  return forSurface(await loadMemories({ ...binding, scope }, ids)).slice(0, limit);
}

/** Updates the ranks of these memories, and deletes the ranks of those that are no longer current. */
export async function rankMemories(binding: Binding, records: MemoryRecord[]): Promise<void> {
  const { subject } = binding;
  const open = records.filter(({ row }) => row.currentUntil > 0);
  const closedIds = records.flatMap(({ row }) => (row.currentUntil > 0 ? [] : row.id));
  const signalsOf = await readSignals(binding, open);
  const view = { now: nowMs(binding) };
  const rows = open.map((record): ProminenceRow => {
    const signals = signalsOf.get(record.row.id) ?? [];
    // Disputes have no bearing on a rank.
    const memory = toMemory(record, record.head, { view, signals, disputedWith: [], questioned: false });
    const { id, scope, permanence } = memory;
    return { subject, memoryId: id, scope, permanence, rank: rankOf(memory) };
  });
  await upsertRows(binding, 'prominence', ['memoryId'], rows);
  await inChunks(closedIds, (ids) => deleteFrom(binding, 'prominence').where('memoryId', 'in', ids));
}
