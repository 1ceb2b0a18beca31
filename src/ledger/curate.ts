import { SedimentError } from '../memory/errors.js';
import type { SignalType } from '../memory/vocabulary.js';
import { inChunks } from '../storage/in-chunks.js';
import { asOwner, type Binding, bumpRevision, nowMs, transact } from './binding.js';
import type { Placement } from './decision.js';
import { appendToFeed } from './feed.js';
import { newId } from './keys.js';
import { addLinks, removeLinks } from './links.js';
import { derivedFromAny, refreshIndex } from './memory-index.js';
import { linkedIds, type MemoryRecord, readSeries, requireRecord, toIndexed } from './records.js';
import { recounting } from './totals.js';
import { markDue } from './work/queue.js';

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

/**
 * Moves a memory to another scope under the same id, with the other values of its series, since a series
 * never spans scopes. `place` says what a value meets there.
 */
export function moveMemory(
  caller: Binding,
  memoryId: string,
  scope: string,
  place: (binding: Binding, record: MemoryRecord) => Promise<Placement>,
): Promise<void> {
  return transact(caller, async (caller) => {
    const record = await requireRecord(caller, memoryId);
    if (record.head.basis === 'derived') {
      throw new SedimentError(
        'invalid_input',
        `Memory ${memoryId} is drawn from others. Move those instead.`,
      );
    }
    if (record.row.scope === scope) return;

    const binding = asOwner(caller);
    const { database, subject, storage } = binding;
    const series = await readSeries(binding, record);
    const ids = series.map(({ row }) => row.id);
    const leftBehind = series
      .flatMap((member) => linkedIds(member, 'contradicts'))
      .filter((id) => !ids.includes(id));
    await removeLinks(binding, ids, ['contradicts'], leftBehind);

    // Placed before any has moved, so that the values don't meet each other.
    for (const member of series) {
      const { repeats, supersedes, contradicts } = await place(binding, member);
      await addLinks(binding, member.row.id, 'supersedes', [
        ...supersedes,
        ...(repeats ? [repeats.memoryId] : []),
      ]);
      await addLinks(binding, member.row.id, 'contradicts', contradicts);
    }
    await recounting(binding, ids, () =>
      inChunks(ids, (chunk) =>
        database
          .updateTable('memories')
          .set({ scope })
          .where('subject', '=', subject)
          .where('id', 'in', chunk),
      ),
    );
    await storage.search.putMemories(
      database,
      subject,
      series.map((member) => ({ ...toIndexed(member), scope })),
    );
    // With no scope, so that the one that they leave hears of it too.
    await appendToFeed(
      binding,
      series.map(({ row }) => ({ type: 'moved', memoryId: row.id, changeId: row.changeId })),
    );
    await refreshIndex(binding, [...ids, ...leftBehind, ...(await derivedFromAny(binding, ids))]);
    await bumpRevision(binding, [record.row.scope]);
    // Their vectors are made again.
    await markDue(binding);
  });
}
