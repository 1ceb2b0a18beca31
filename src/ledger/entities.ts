import { z } from 'zod';
import { groupBy } from '../memory/collections.js';
import { SedimentError } from '../memory/errors.js';
import type { Entity, EntityDetails, EntityRef } from '../memory/records/entity.js';
import type { Page } from '../memory/records/memory.js';
import { nameKey } from '../memory/records/statement.js';
import type { EntityType } from '../memory/vocabulary.js';
import { inChunks } from '../storage/in-chunks.js';
import { type Binding, canSee, nowMs, transact, visibleScopes } from './binding.js';
import {
  addNames,
  dropAliases,
  entityIdOf,
  findEntities,
  loadEntityRefs,
  type Merges,
  readMerges,
  redirect,
} from './entity-names.js';
import { isId } from './keys.js';
import { decodeCursor, encodeCursor } from './paging.js';
import { joinOn, selectFrom } from './queries.js';
import { readRecords } from './records.js';
import { readCurrentTotals } from './totals.js';

/** An entity's relations and neighbours come from its newest memories, up to this many. */
const MEMORIES_READ = 1_000;
const NEIGHBOURS_SHOWN = 100;

export interface EntityFilter {
  limit: number;
  cursor?: string;
  search?: string;
  type?: EntityType;
}

/** The entities that the binding's memories mention, the most mentioned first. */
export async function listEntities(binding: Binding, filter: EntityFilter): Promise<Page<Entity>> {
  const offset = filter.cursor === undefined ? 0 : decodeCursor(filter.cursor, z.int().nonnegative());
  const merges = await readMerges(binding);
  const passes = await entityTest(binding, merges, filter);
  const found = [...(await countMemories(binding, merges))]
    .filter(([id]) => passes(id))
    .sort(([a, ofA], [b, ofB]) => ofB - ofA || (a < b ? -1 : 1));
  const end = offset + filter.limit;
  const items = await describe(binding, merges, found.slice(offset, end));
  return { items, nextCursor: end < found.length ? encodeCursor(end) : null };
}

/** Finds an entity. It counts as missing unless a memory that the binding can see mentions it. */
export async function requireEntity(binding: Binding, nameOrId: string): Promise<Entity> {
  const merges = await readMerges(binding);
  const family = merges.familyOf(await entityIdOf(binding, nameOrId));
  const [entity] = await describe(binding, merges, [...(await countMemories(binding, merges, family))]);
  if (entity) return entity;
  throw new SedimentError('not_found', `There is no entity ${JSON.stringify(nameOrId)}.`);
}

export async function readEntityDetails(binding: Binding, nameOrId: string): Promise<EntityDetails> {
  const entity = await requireEntity(binding, nameOrId);
  const { rootOf, familyOf } = await readMerges(binding);
  const own = await mentions(binding)
    .where('entityId', 'in', familyOf(entity.id))
    .where('currentUntil', '>', nowMs(binding))
    .orderBy('latestAt', 'desc')
    .limit(MEMORIES_READ)
    .execute();
  const memoryIds = [...new Set(own.map(({ memoryId }) => memoryId))];
  const shared = await inChunks(memoryIds, (ids) => mentions(binding).where('memoryId', 'in', ids));
  const refs = await loadEntityRefs(
    binding,
    shared.map(({ entityId }) => rootOf(entityId)),
  );

  const statements = (await readRecords(binding, memoryIds)).map(({ row, head }) => ({
    memoryId: row.id,
    ...head.statement,
  }));
  const edges = statements.filter(({ objectEntity, negated }) => objectEntity !== undefined && !negated);
  const named = await findEntities(
    binding,
    edges.flatMap(({ entity = '', objectEntity = '' }) => [entity, objectEntity]),
  );
  const refOf = (name = ''): EntityRef | undefined => refs.get(rootOf(named.get(nameKey(name))?.id ?? ''));
  const relations = edges.flatMap(({ memoryId, claim, predicate = 'related_to', ...edge }) => {
    const [from, to] = [refOf(edge.entity), refOf(edge.objectEntity)];
    return from && to && [from.id, to.id].includes(entity.id)
      ? [{ from, predicate, to, memoryId, claim }]
      : [];
  });

  const neighbours = [...groupBy(shared, ({ entityId }) => rootOf(entityId))]
    .flatMap(([id, rows]) => {
      const ref = refs.get(id);
      return ref && id !== entity.id
        ? [{ ...ref, memoryIds: [...new Set(rows.map((row) => row.memoryId))] }]
        : [];
    })
    .sort((a, b) => b.memoryIds.length - a.memoryIds.length || (a.id < b.id ? -1 : 1));
  return { ...entity, relations, neighbours: neighbours.slice(0, NEIGHBOURS_SHOWN) };
}

function mentions(binding: Binding) {
  const scopes = visibleScopes(binding);
  const query = selectFrom(binding, 'mentions')
    .innerJoin('memories', (join) => joinOn(join, 'memories.id', 'mentions.memoryId'))
    .select(['entityId', 'memoryId', 'currentUntil']);
  return scopes ? query.where('scope', 'in', scopes) : query;
}

/**
 * Counts the current memories that mention each visible entity, or only those in `family`. Merged entities count as
 * one.
 */
async function countMemories(
  binding: Binding,
  { rootOf }: Merges,
  family?: string[],
): Promise<Map<string, number>> {
  const totals = (await readCurrentTotals(binding, family)).filter(
    ({ counted, scope }) => counted !== 'episodes' && counted !== 'memories' && canSee(binding, scope),
  );
  const counts = new Map<string, number>();
  const add = (id: string, count: number): unknown =>
    counts.set(rootOf(id), (counts.get(rootOf(id)) ?? 0) + count);
  for (const { counted, current } of totals) add(counted, current);

  // A memory that mentions two entities of one family has been counted twice.
  const mergedIds = totals.flatMap(({ counted }) => (rootOf(counted) === counted ? [] : counted));
  const current = mentions(binding).where('currentUntil', '>', nowMs(binding));
  const ofMerged = await inChunks([...new Set(mergedIds)], (ids) => current.where('entityId', 'in', ids));
  const memoryIds = [...new Set(ofMerged.map(({ memoryId }) => memoryId))];
  const shared = await inChunks(memoryIds, (ids) => current.where('memoryId', 'in', ids));
  for (const [first, ...others] of groupBy(
    shared,
    (row) => `${row.memoryId} ${rootOf(row.entityId)}`,
  ).values())
    if (first && counts.has(rootOf(first.entityId))) add(first.entityId, -others.length);
  return counts;
}

async function entityTest(
  binding: Binding,
  { rootOf }: Merges,
  { search, type }: EntityFilter,
): Promise<(id: string) => boolean> {
  const wanted: Set<string>[] = [];
  if (type !== undefined) {
    const rows = await selectFrom(binding, 'entities').select('id').where('type', '=', type).execute();
    wanted.push(new Set(rows.map(({ id }) => id)));
  }
  if (search !== undefined) {
    const part = nameKey(search);
    const rows = await selectFrom(binding, 'entityNames').select(['entityId', 'key']).execute();
    wanted.push(new Set(rows.flatMap(({ entityId, key }) => (key.includes(part) ? rootOf(entityId) : []))));
  }
  return (id) => wanted.every((ids) => ids.has(id));
}

async function describe(
  binding: Binding,
  merges: Merges,
  counts: [id: string, memories: number][],
): Promise<Entity[]> {
  const rootIds = counts.map(([id]) => id);
  const refs = await loadEntityRefs(binding, rootIds);
  const names = await inChunks(rootIds.flatMap(merges.familyOf), (ids) =>
    selectFrom(binding, 'entityNames').select(['entityId', 'name']).where('entityId', 'in', ids),
  );
  const namesOf = groupBy(names, ({ entityId }) => merges.rootOf(entityId));
  return counts.flatMap(([id, memories]) => {
    const ref = refs.get(id);
    if (!ref) return [];
    const aliases = (namesOf.get(id) ?? []).flatMap(({ name }) => (name === ref.name ? [] : name)).sort();
    const merged = merges.mergedInto(id).map(({ id, name, type }) => ({ id, name, type }));
    return { ...ref, aliases, merged, memories };
  });
}

/** Makes `name` stand for the entity `into`: a known entity is redirected, and any other name becomes an alias. */
export function mergeEntity(binding: Binding, name: string, into: string): Promise<void> {
  return transact(binding, async (binding) => {
    const target = await requireEntity(binding, into);
    const isKnown = (await findEntities(binding, [name])).size > 0 || isId('n', name);
    if (!isKnown) return addNames(binding, target.id, [name]);
    const source = await requireEntity(binding, name);
    if (source.id !== target.id) await redirect(binding, [source.id], target.id);
  });
}

/** Undoes a merge or drops an alias. Gives the id of the entity that the name stood for. */
export function unmergeEntity(binding: Binding, name: string): Promise<string> {
  return transact(binding, async (binding) => {
    const root = await requireEntity(binding, name);
    const id = await entityIdOf(binding, name);
    if ((await dropAliases(binding, [name])) > 0) return root.id;
    if (id === root.id) {
      throw new SedimentError(
        'invalid_input',
        `${JSON.stringify(name)} is neither an alias nor merged into another entity.`,
      );
    }
    await redirect(binding, [id], null);
    return root.id;
  });
}
