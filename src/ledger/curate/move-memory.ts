import { SedimentError } from '../../memory/errors.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { Placement } from '../apply/decision.js';
import { derivedFromAny, refreshIndex } from '../apply/refresh-index.js';
import { asOwner, type Binding, transact } from '../binding.js';
import { appendToFeed } from '../feed/write-feed.js';
import { addLinks, removeLinks } from '../links.js';
import { linkedIds, type MemoryRecord, requireRecord, toIndexed } from '../records/read-records.js';
import { readSeries } from '../records/read-series.js';
import { bumpRevision } from '../revision.js';
import { recounting } from '../totals.js';
import { markDue } from '../work/queue.js';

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
