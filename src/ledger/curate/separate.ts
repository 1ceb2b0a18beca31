import { SedimentError } from '../../memory/errors.js';
import { refreshIndex } from '../apply/refresh-index.js';
import { type Binding, transact } from '../binding.js';
import { addLinks, removeLinks } from '../links.js';
import { linkedIds, requireRecord } from '../records/read-records.js';

/** Takes a memory out of its series and disputes, or parts it from one other memory. They never join again. */
export function separate(binding: Binding, memoryId: string, fromId?: string): Promise<void> {
  return transact(binding, async (binding) => {
    const record = await requireRecord(binding, memoryId);
    const linked = [...linkedIds(record, 'supersedes'), ...linkedIds(record, 'contradicts')];
    if (fromId !== undefined && !linked.includes(fromId)) {
      throw new SedimentError(
        'not_found',
        `Memory ${memoryId} neither replaces nor disputes ${JSON.stringify(fromId)}.`,
      );
    }
    const others = fromId === undefined ? linked : [fromId];
    await removeLinks(binding, [memoryId], ['supersedes', 'contradicts'], others);
    await addLinks(binding, memoryId, 'distinct', others);
    await refreshIndex(binding, [memoryId, ...others]);
  });
}
