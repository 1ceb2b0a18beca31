import { type Binding, writeScope } from '../ledger/binding.js';
import { withoutShadowed } from '../ledger/memories.js';
import {
  type CitedPoint,
  prominentMemories,
  readStoredSurface,
  type StoredSurface,
} from '../ledger/surfaces.js';
import { interleave } from '../memory/collections.js';
import type { Memory } from '../memory/records/memory.js';
import {
  cautionsOf,
  fitPoints,
  MEMORIES_LISTED,
  pointOf,
  renderPoints,
  type Surface,
  surfaceStates,
} from '../memory/records/surface.js';
import { toIso } from '../memory/time.js';
import { GLOBAL_SCOPE } from '../memory/vocabulary.js';

/** A surface whose points also carry the memories that they cite. */
export interface CitedSurface extends Surface {
  points: (Surface['points'][number] & CitedPoint)[];
}

/**
 * What a reader should know unprompted, from its own scope and the global one, most prominent first. Where a
 * scope's surface isn't ready, its current claims stand in. It loads no model and no search index, and writes nothing.
 */
export async function readSurface(
  reader: Binding & { settings?: { language?: string } },
): Promise<CitedSurface> {
  const binding = { ...reader, scope: writeScope(reader) };
  const parts: StoredSurface[] = [];
  const lists: CitedSurface['points'][] = [];
  for (const scope of new Set([binding.scope, GLOBAL_SCOPE])) {
    const stored = await readStoredSurface(binding, scope, reader.settings?.language);
    if (stored.revision === 0) continue;
    const points = stored.state === 'ready' ? stored.points : await listClaims(binding, scope);
    parts.push(stored);
    lists.push(
      (await unshadowed(binding, points)).map((point) => ({
        ...point,
        scope,
        cautions: cautionsOf(point.memories),
      })),
    );
  }

  const state = surfaceStates.find((worst) => parts.some((part) => part.state === worst)) ?? 'ungenerated';
  // Interleaved, so that a reader with a small budget gets the best of each scope.
  const points = interleave(lists);
  return {
    state,
    text: renderPoints(points),
    points,
    builtAt: state === 'ready' ? toIso(Math.max(...parts.map(({ row }) => row?.builtAt ?? 0))) : null,
    failure: parts.find((part) => part.state === 'failed')?.row?.failure ?? null,
  };
}

async function listClaims(binding: Binding, scope: string): Promise<CitedPoint[]> {
  return fitPoints((await prominentMemories(binding, scope, MEMORIES_LISTED)).map(cite));
}

function cite(memory: Memory): CitedPoint {
  return { ...pointOf(memory), memories: [memory] };
}

/** Replaces a point that cites a shadowed value with one point for each of its other memories. */
async function unshadowed(binding: Binding, points: CitedPoint[]): Promise<CitedPoint[]> {
  const cited = points.flatMap(({ memories }) => memories);
  const shown = new Set(await withoutShadowed(binding, cited));
  return points.flatMap((point) => {
    const left = point.memories.filter((memory) => shown.has(memory));
    return left.length === point.memories.length ? [point] : left.map(cite);
  });
}
