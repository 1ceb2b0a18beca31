import { SedimentError } from '../memory/errors.js';
import type { SignalType } from '../memory/vocabulary.js';
import { inChunks } from '../storage/in-chunks.js';
import { asOwner, type Binding, bumpRevision, nowMs, transact } from './binding.js';
import type { Placement } from './decision.js';
import { appendToFeed } from './feed.js';
import { newId } from './keys.js';
import { addLinks, removeLinks } from './links.js';
import { derivedFromAny, refreshIndex } from './memory-index.js';
import { updateTable } from './queries.js';
import { linkedIds, type MemoryRecord, readSeries, requireRecord, toIndexed } from './records.js';
import { recounting } from './totals.js';
import { markDue } from './work/queue.js';

/** Records feedback on a memory. It creates no change, but updates the memory's rank. */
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

/** Unlinks a memory from its series and disputes, or only from `fromId`. They are never linked again. */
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
 * Moves a memory to another scope, keeping its id. The rest of its series moves too, since a series never spans scopes.
 * `place` compares a memory with those in the new scope.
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

    // Compare before moving anything, so that the values of the series are not compared with each other.
    for (const member of series) {
      const { repeats, supersedes, contradicts } = await place(binding, member);
      await addLinks(binding, member.row.id, 'supersedes', [
        ...supersedes,
        ...(repeats ? [repeats.memoryId] : []),
      ]);
      await addLinks(binding, member.row.id, 'contradicts', contradicts);
    }
    await recounting(binding, ids, () =>
      inChunks(ids, (chunk) => updateTable(binding, 'memories').set({ scope }).where('id', 'in', chunk)),
    );
    await storage.search.putMemories(
      database,
      subject,
      series.map((member) => ({ ...toIndexed(member), scope })),
    );
    // The items have no scope, so that readers of the old scope see them too.
    await appendToFeed(
      binding,
      series.map(({ row }) => ({ type: 'moved', memoryId: row.id, changeId: row.changeId })),
    );
    await refreshIndex(binding, [...ids, ...leftBehind, ...(await derivedFromAny(binding, ids))]);
    await bumpRevision(binding, [record.row.scope]);
    // A worker has to embed the moved memories again.
    await markDue(binding);
  });
}
