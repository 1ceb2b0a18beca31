import type { Binding } from '../../ledger/binding.js';
import type { View } from '../../ledger/memories.js';
import { groupBy } from '../../memory/collections.js';
import type { Memory } from '../../memory/records/memory.js';
import { readHits } from '../hits/read-hits.js';
import type { Stretch } from '../passages.js';

/** Words of an episode that no longer hold. */
export interface Lapse extends Stretch {
  /** A later value replaced them, or their matter was settled. Otherwise they were retracted or corrected. */
  wasTrue: boolean;
  memory: Memory;
}

export async function readLapses(
  binding: Binding,
  episodeIds: string[],
  view: View,
): Promise<Map<string, Lapse[]>> {
  if (episodeIds.length === 0) return new Map();
  const { citations: quoted, standings } = await readHits(binding, [...new Set(episodeIds)], [], view);
  const lapses = quoted.flatMap(({ memoryId, episodeId, spanStart: start, spanEnd: end }) => {
    const memory = standings.get(memoryId);
    if (!memory || !standings.outdates(memory, episodeId)) return [];
    const wasTrue =
      memory.state !== 'retracted' && memory.evidence.some((evidence) => evidence.episodeId === episodeId);
    return [{ episodeId, start, end, wasTrue, memory }];
  });
  return groupBy(lapses, ({ episodeId }) => episodeId);
}
