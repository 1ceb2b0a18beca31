import type { Point } from '../../memory/records/surface.js';
import { cleanText } from '../../memory/text/clean-text.js';
import type { SurfaceRow } from '../../storage/tables.js';
import { type Binding, nowMs, transact } from '../binding.js';
import { readScopeRevision, readStoredSurface } from './read-surface.js';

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
export function saveSurfaceFailure(
  binding: Binding,
  attempt: SurfaceAttempt,
  failure: string,
): Promise<void> {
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
