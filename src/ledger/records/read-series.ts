import type { Binding } from '../binding.js';
import { linkedIds, type MemoryRecord, readRecords } from './read-records.js';

/** A value, and every value that came before or after it. */
export async function readSeries(binding: Binding, first: MemoryRecord): Promise<MemoryRecord[]> {
  const series = new Map<string, MemoryRecord>();
  for (let reached = [first]; reached.length > 0; ) {
    for (const record of reached) series.set(record.row.id, record);
    const next = reached.flatMap((record) => linkedIds(record, 'supersedes')).filter((id) => !series.has(id));
    reached = await readRecords(binding, [...new Set(next)]);
  }
  return [...series.values()];
}
