import { groupBy, idsOf } from '../memory/collections.js';
import { inChunks } from '../storage/in-chunks.js';
import type { EpisodeRow, TotalRow } from '../storage/tables.js';
import { type Binding, nowMs } from './binding.js';
import { pages } from './paging.js';
import { deleteFrom, joinOn, selectFrom } from './queries.js';

// Running totals by scope, kept in the transaction of each change, so that `status` and `entities` count no rows.

/** The `currentUntil` of a memory that has no known end. */
export const FOREVER = Number.MAX_SAFE_INTEGER;

export type Total = Omit<TotalRow, 'subject'>;

/** What these episodes add to the totals. */
export function episodeTotals(episodes: Pick<EpisodeRow, 'scope' | 'withdrawnAt'>[]): Total[] {
  return episodes.flatMap(({ scope, withdrawnAt }) =>
    withdrawnAt === null ? { counted: 'episodes', scope, total: 1, lasting: 1 } : [],
  );
}

/** What these memories, as they are stored now, add to the totals. */
export async function memoryTotals(binding: Binding, memoryIds: string[]): Promise<Total[]> {
  const rows = await inChunks(memoryIds, (ids) => withMentions(binding).where('id', 'in', ids));
  return countedIn(rows).map(({ counted, scope, currentUntil }) => ({
    counted,
    scope,
    total: 1,
    lasting: currentUntil === FOREVER ? 1 : 0,
  }));
}

/** Runs `change`, which may write these memories' rows and mentions, and brings the totals up to date. */
export async function recounting(
  binding: Binding,
  memoryIds: string[],
  change: () => Promise<unknown>,
): Promise<void> {
  const before = await memoryTotals(binding, memoryIds);
  await change();
  await addToTotals(binding, [...negated(before), ...(await memoryTotals(binding, memoryIds))]);
}

/** The totals as the rows give them now. It reads the whole subject. */
export async function recountAll(binding: Binding): Promise<Total[]> {
  const totals: Total[] = [];
  for await (const page of pages(binding, 'episodes', 'id')) totals.push(...summed(episodeTotals(page)));
  for await (const page of pages(binding, 'memories', 'id'))
    totals.push(...summed(await memoryTotals(binding, idsOf(page))));
  return totals;
}

export function negated(totals: Total[]): Total[] {
  return totals.map((each) => ({ ...each, total: -each.total, lasting: -each.lasting }));
}

/** One total for each thing and scope, without those that come to nothing. */
export function summed(totals: Total[]): Total[] {
  const sums = new Map<string, Total>();
  for (const { counted, scope, total, lasting } of totals) {
    const sum = sums.get(`${counted} ${scope}`) ?? { counted, scope, total: 0, lasting: 0 };
    sums.set(`${counted} ${scope}`, { ...sum, total: sum.total + total, lasting: sum.lasting + lasting });
  }
  return [...sums.values()].filter(({ total, lasting }) => total !== 0 || lasting !== 0);
}

export async function addToTotals(binding: Binding, totals: Total[]): Promise<void> {
  const { database, subject } = binding;
  const rows = await inChunks(summed(totals), (chunk) =>
    database
      .insertInto('totals')
      .values(chunk.map((total) => ({ subject, ...total })))
      .onConflict((conflict) =>
        conflict.columns(['subject', 'counted', 'scope']).doUpdateSet((row) => ({
          total: row('totals.total', '+', row.ref('excluded.total')),
          lasting: row('totals.lasting', '+', row.ref('excluded.lasting')),
        })),
      )
      .returning(['counted', 'total']),
  );
  // Delete empty totals, so that an erased scope's name doesn't remain in them.
  await inChunks(
    rows.flatMap(({ counted, total }) => (total > 0 ? [] : counted)),
    (chunk) => deleteFrom(binding, 'totals').where('counted', 'in', chunk).where('total', '<=', 0),
  );
}

/**
 * The current count for each scope and counted thing: `episodes`, `memories` or an entity's id. `only` selects among
 * those.
 */
export async function readCurrentTotals(
  binding: Binding,
  only?: string[],
): Promise<{ counted: string; scope: string; current: number }[]> {
  const all = selectFrom(binding, 'totals').selectAll();
  const totals = await (only ? inChunks(only, (chunk) => all.where('counted', 'in', chunk)) : all.execute());
  // Memories with an announced successor expire without a write, so they are counted here and not in `lasting`.
  const ending = await withMentions(binding)
    .where('currentUntil', '>', nowMs(binding))
    .where('currentUntil', '<', FOREVER)
    .execute();
  const endingOf = groupBy(countedIn(ending), ({ counted, scope }) => `${counted} ${scope}`);
  return totals.map(({ counted, scope, lasting }) => ({
    counted,
    scope,
    current: lasting + (endingOf.get(`${counted} ${scope}`)?.length ?? 0),
  }));
}

function withMentions(binding: Binding) {
  return selectFrom(binding, 'memories')
    .leftJoin('mentions', (join) => joinOn(join, 'mentions.memoryId', 'memories.id'))
    .select(['id', 'scope', 'currentUntil', 'entityId']);
}

/** A memory counts once among `memories`, and once for each entity that it mentions. */
function countedIn<Row extends { id: string; entityId: string | null }>(
  rows: Row[],
): (Row & { counted: string })[] {
  const memories = [...new Map(rows.map((row) => [row.id, row])).values()];
  return [
    ...memories.map((row) => ({ ...row, counted: 'memories' })),
    ...rows.flatMap((row) => (row.entityId === null ? [] : { ...row, counted: row.entityId })),
  ];
}
