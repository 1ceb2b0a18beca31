import { SedimentError } from '../memory/errors.js';
import type { SignalType } from '../memory/vocabulary.js';
import { refreshIndex } from './apply/refresh-index.js';
import { type Binding, nowMs, transact } from './binding.js';
import { addLinks, removeLinks } from './links.js';
import { newId } from './new-id.js';
import { linkedIds, requireRecord } from './records/read-records.js';

export function addSignal(binding: Binding, memoryId: string, type: SignalType): Promise<void> {
  return transact(binding, async (binding) => {
    const { row } = await requireRecord(binding, memoryId);
    if (row.state === 'retracted') {
      throw new SedimentError('invalid_state_transition', `Memory ${memoryId} is retracted, which is final.`);
    }
    await binding.database
      .insertInto('signals')
      .values({ subject: binding.subject, memoryId, id: newId('s'), type, recordedAt: nowMs(binding) })
      .execute();
    await refreshIndex(binding, [memoryId]);
  });
}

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
