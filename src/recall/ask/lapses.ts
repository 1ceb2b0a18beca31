import type { Binding } from '../../ledger/binding.js';
import type { View } from '../../ledger/memories.js';
import { groupBy } from '../../memory/collections.js';
import type { Memory } from '../../memory/records/memory.js';
import { Standings } from '../hits/standings.js';
import type { Stretch } from '../passages.js';
import { citationsBy } from '../ranking/citations.js';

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
  const quoted = await citationsBy(binding, 'episodeId', [...new Set(episodeIds)]);
  const standings = await Standings.load(
    binding,
    quoted.map(({ memoryId }) => memoryId),
    view,
  );
  const lapses = quoted.flatMap(({ memoryId, episodeId, spanStart: start, spanEnd: end }) => {
    const memory = standings.get(memoryId);
    if (!memory || !standings.outdates(memory, episodeId)) return [];
    const wasTrue =
      memory.state !== 'retracted' && memory.evidence.some((evidence) => evidence.episodeId === episodeId);
    return [{ episodeId, start, end, wasTrue, memory }];
  });
  return groupBy(lapses, ({ episodeId }) => episodeId);
}
