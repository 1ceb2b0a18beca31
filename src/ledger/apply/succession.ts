import { linkedIds } from '../records/read-records.js';
import type { UnitOfWork } from '../unit-of-work.js';

/** For each value, the one that superseded it. */
export type Succession = Map<string, string>;

/** The succession around memories that are about to lose their evidence. */
export async function readSuccession(unit: UnitOfWork, memoryIds: string[]): Promise<Succession> {
  const ids = new Set(memoryIds);
  const records = await unit.records([...ids]);
  const rivalIds = records.flatMap((record) => linkedIds(record, 'supersedes')).filter((id) => !ids.has(id));
  const rivals = await unit.records([...new Set(rivalIds)]);
  return new Map(
    [...records, ...rivals].flatMap(({ row, head, standing: { supersededBy } }) =>
      // One denial may end several values, so what follows it need not follow them.
      supersededBy === null || head.statement.negated ? [] : [[row.id, supersededBy]],
    ),
  );
}

/**
 * A value is linked to a few of its series only. When its successor goes, this links it to the next that
 * remains, or it would be current again beside a later one. `leavingId` keeps its evidence, but leaves the series.
 */
export async function closeGaps(unit: UnitOfWork, succession: Succession, leavingId?: string): Promise<void> {
  const records = await unit.records([...new Set([...succession].flat())]);
  const remaining = records.filter(({ row, moments }) => moments.length > 0 && row.id !== leavingId);
  const remains = new Set(remaining.map(({ row }) => row.id));
  for (const record of remaining) {
    const gone = new Set<string>();
    let next = succession.get(record.row.id);
    for (; next && !remains.has(next) && !gone.has(next); next = succession.get(next)) gone.add(next);
    if (gone.size === 0 || !next || !remains.has(next)) continue;
    if (![record.row.id, ...linkedIds(record, 'distinct')].includes(next))
      await unit.addLinks(record.row.id, 'supersedes', [next]);
  }
}
