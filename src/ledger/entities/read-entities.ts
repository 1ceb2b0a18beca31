import { z } from 'zod';
import { groupBy } from '../../memory/collections.js';
import { SedimentError } from '../../memory/errors.js';
import type { Entity, EntityDetails, EntityRef } from '../../memory/records/entity.js';
import type { Page } from '../../memory/records/memory.js';
import { nameKey } from '../../memory/records/statement.js';
import type { EntityType } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import { type Binding, nowMs, visibleScopes } from '../binding.js';
import { decodeCursor, encodeCursor } from '../browse/cursor.js';
import { readRecords } from '../records/read-records.js';
import { type Merges, readMerges } from './merges.js';
import { entityIdOf, findEntities, loadEntityRefs } from './names.js';

/** An entity's relations and neighbours come from its newest memories, up to this many. */
const MEMORIES_READ = 1_000;
const NEIGHBOURS_SHOWN = 100;

interface Mentioning {
  entityId: string;
  memoryId: string;
  currentUntil: number;
}

export interface EntityFilter {
  limit: number;
  cursor?: string;
  search?: string;
  type?: EntityType;
}

/** The entities that the binding's memories mention, the most mentioned first. */
export async function listEntities(binding: Binding, filter: EntityFilter): Promise<Page<Entity>> {
  const offset = filter.cursor === undefined ? 0 : decodeCursor(filter.cursor, z.int().nonnegative());
  const search = nameKey(filter.search ?? '');
  const found = (await summarise(binding, await readMerges(binding), await mentions(binding).execute()))
    .filter(({ type }) => (filter.type ?? type) === type)
    .filter(({ name, aliases }) => [name, ...aliases].some((text) => nameKey(text).includes(search)))
    .sort((a, b) => b.memories - a.memories || (a.id < b.id ? -1 : 1));
  const end = offset + filter.limit;
  return { items: found.slice(offset, end), nextCursor: end < found.length ? encodeCursor(end) : null };
}

/** An entity exists for a binding only through the memories that it may see. */
export async function requireEntity(binding: Binding, nameOrId: string): Promise<Entity> {
  const merges = await readMerges(binding);
  const family = merges.familyOf(await entityIdOf(binding, nameOrId));
  const [entity] = await summarise(
    binding,
    merges,
    await mentions(binding).where('entityId', 'in', family).execute(),
  );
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
  const query = binding.database
    .selectFrom('mentions')
    .innerJoin('memories', (join) =>
      join.onRef('memories.subject', '=', 'mentions.subject').onRef('memories.id', '=', 'mentions.memoryId'),
    )
    .select(['entityId', 'memoryId', 'currentUntil'])
    .where('mentions.subject', '=', binding.subject);
  return scopes ? query.where('scope', 'in', scopes) : query;
}

async function summarise(binding: Binding, merges: Merges, rows: Mentioning[]): Promise<Entity[]> {
  const { database, subject } = binding;
  const byRoot = groupBy(rows, ({ entityId }) => merges.rootOf(entityId));
  const refs = await loadEntityRefs(binding, [...byRoot.keys()]);
  const names = await inChunks([...byRoot.keys()].flatMap(merges.familyOf), (ids) =>
    database
      .selectFrom('entityNames')
      .select(['entityId', 'name'])
      .where('subject', '=', subject)
      .where('entityId', 'in', ids),
  );
  const namesOf = groupBy(names, ({ entityId }) => merges.rootOf(entityId));
  const now = nowMs(binding);
  return [...refs.values()].map((ref) => {
    const current = (byRoot.get(ref.id) ?? []).filter(({ currentUntil }) => currentUntil > now);
    return {
      ...ref,
      aliases: (namesOf.get(ref.id) ?? []).flatMap(({ name }) => (name === ref.name ? [] : name)).sort(),
      merged: merges.mergedInto(ref.id).map(({ id, name, type }) => ({ id, name, type })),
      memories: new Set(current.map(({ memoryId }) => memoryId)).size,
    };
  });
}
