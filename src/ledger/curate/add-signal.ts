import { SedimentError } from '../../memory/errors.js';
import type { SignalType } from '../../memory/vocabulary.js';
import { refreshIndex } from '../apply/refresh-index.js';
import { type Binding, nowMs, transact } from '../binding.js';
import { appendToFeed } from '../feed/write-feed.js';
import { newId } from '../new-id.js';
import { requireRecord } from '../records/read-records.js';

/** A signal makes no change, but it moves the memory's rank. */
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
    if (type === 'confirmed')
      await appendToFeed(binding, [{ type, scope: row.scope, memoryId, changeId: row.changeId }]);
    await refreshIndex(binding, [memoryId]);
  });
}
