import { z } from 'zod';
import type { Memory, Page } from '../../memory/records/memory.js';
import type { Binding } from '../binding.js';
import { presenter } from '../records/read-memories.js';
import { type MemoryRecord, requireRecord } from '../records/read-records.js';
import { readSeries } from '../records/read-series.js';
import { decodeCursor, encodeCursor } from './cursor.js';

/** A memory's changes, and those of the values before and after it, newest first. */
export async function readHistory(
  binding: Binding,
  id: string,
  { limit, cursor }: { limit: number; cursor?: string },
): Promise<Page<Memory>> {
  const offset = cursor === undefined ? 0 : decodeCursor(cursor, z.int().min(0));
  const series = await readSeries(binding, await requireRecord(binding, id));
  const entries = inSuccession(series).flatMap((record) =>
    record.changes.toReversed().map((change) => ({ record, change })),
  );
  const page = entries.slice(offset, offset + limit);
  const present = await presenter(binding, [...new Set(page.map(({ record }) => record))]);
  return {
    items: page.map(({ record, change }) => present(record, change)),
    nextCursor: offset + limit < entries.length ? encodeCursor(offset + limit) : null,
  };
}

/** Each value comes after the one that superseded it. */
function inSuccession(records: MemoryRecord[]): MemoryRecord[] {
  const series = new Map(records.map((record) => [record.row.id, record]));
  const depths = new Map<MemoryRecord, number>();
  for (const record of records) {
    const successors = new Set<MemoryRecord>();
    let next = series.get(record.standing.supersededBy ?? '');
    for (; next && !successors.has(next); next = series.get(next.standing.supersededBy ?? ''))
      successors.add(next);
    depths.set(record, successors.size);
  }
  return [...depths]
    .sort(([a, depthA], [b, depthB]) => depthA - depthB || b.row.latestAt - a.row.latestAt)
    .map(([record]) => record);
}
