import type { SelectQueryBuilder } from 'kysely';
import { sql } from 'kysely';
import { groupBy } from '../memory/collections.js';
import type { EntityRef } from '../memory/records/entity.js';
import { nameKey } from '../memory/records/statement.js';
import { inChunks } from '../storage/in-chunks.js';
import { preparedQuery } from '../storage/prepared-query.js';
import type { EntityRow, Tables } from '../storage/tables.js';
import type { Binding } from './binding.js';
import { deleteFrom, insertMissing, joinOn, selectFrom, updateTable } from './queries.js';

/** The entities that go by these names, keyed by `nameKey`. */
export async function findEntities(binding: Binding, names: string[]): Promise<Map<string, EntityRef>> {
  const rows = await inChunks([...new Set(names.map(nameKey))], (keys) =>
    selectFrom(binding, 'entityNames')
      .innerJoin('entities', (join) => joinOn(join, 'entities.id', 'entityNames.entityId'))
      .select(['key', 'id', 'entities.name', 'type'])
      .where('key', 'in', keys),
  );
  return new Map(rows.map(({ key, ...entity }) => [key, entity]));
}

/** A subquery for the ids of the memories that mention an entity, given by any of its names or by its id. */
export async function memoriesMentioning(
  binding: Binding,
  name: string,
): Promise<SelectQueryBuilder<Tables, 'mentions', { memoryId: string }>> {
  const { familyOf } = await readMerges(binding);
  return selectFrom(binding, 'mentions')
    .select('memoryId')
    .where('entityId', 'in', familyOf(await entityIdOf(binding, name)));
}

/** The id of the entity with this name. An unknown name is assumed to be an id. */
export async function entityIdOf(binding: Binding, nameOrId: string): Promise<string> {
  return (await findEntities(binding, [nameOrId])).get(nameKey(nameOrId))?.id ?? nameOrId;
}

export async function loadEntityRefs(binding: Binding, ids: string[]): Promise<Map<string, EntityRef>> {
  const rows = await inChunks([...new Set(ids)], (chunk) =>
    selectFrom(binding, 'entities').select(['id', 'name', 'type']).where('id', 'in', chunk),
  );
  return new Map(rows.map((entity) => [entity.id, entity]));
}

/** Adds names to an entity, skipping any that another entity has. */
export async function addNames(binding: Binding, entityId: string, names: string[]): Promise<void> {
  const { subject } = binding;
  await insertMissing(
    binding,
    'entityNames',
    names.map((name) => ({ subject, key: nameKey(name), entityId, name })),
  );
}

/** Deletes these aliases, and returns how many there were. An entity's main name is never deleted. */
export async function dropAliases(binding: Binding, names: string[]): Promise<number> {
  const known = await findEntities(binding, names);
  const keys = [...known].flatMap(([key, { name }]) => (key === nameKey(name) ? [] : key));
  await inChunks(keys, (chunk) => deleteFrom(binding, 'entityNames').where('key', 'in', chunk));
  return keys.length;
}

/** Maps each name's key to the entity's other names: its aliases, and the names of entities merged with it. */
export async function otherNames(
  { database, storage, subject }: Binding,
  names: string[],
): Promise<Map<string, string[]>> {
  if (names.length === 0) return new Map();
  const rows = await namesOfFamilies(database, storage.search.planning, {
    subject,
    keys: names.map(nameKey),
  });
  const families = [...groupBy(rows, ({ key }) => key)].sort(([a], [b]) => (a < b ? -1 : 1));
  return new Map(families.map(([key, others]) => [key, others.map(({ name }) => name).sort()]));
}

/** Follows merges in both directions from each named entity. */
const namesOfFamilies = preparedQuery(
  (database, { subject, keys }: { subject: string; keys: string[] }, dialect) =>
    database
      .withRecursive('family(key, id)', (query) =>
        query
          .selectFrom('entityNames')
          .select(['key', 'entityId as id'])
          .where('subject', '=', subject)
          .where(({ ref }) => dialect.isAmong(ref('key'), dialect.listed(keys)))
          .union(
            query
              .selectFrom('family')
              .crossJoin('entities as merged')
              .select([
                'family.key',
                sql<string>`case family.id when merged.id then merged.merged_into else merged.id end`.as(
                  'id',
                ),
              ])
              .where(
                sql<boolean>`(merged.subject = ${subject} and merged.merged_into = family.id)
                or (merged.subject = ${subject} and merged.id = family.id and merged.merged_into is not null)`,
              ),
          ),
      )
      .selectFrom('family')
      .crossJoin('entityNames as other')
      .select(['family.key', 'other.name'])
      .where('other.subject', '=', subject)
      .whereRef('other.entityId', '=', 'family.id')
      .whereRef('other.key', '!=', 'family.key'),
);

/**
 * The merges of a subject's entities. A merge is only a pointer, so merges form trees, and each can be undone
 * separately.
 */
export interface Merges {
  /** The entity at the root of this one's tree. */
  rootOf(id: string): string;
  /** The entities that were merged into a root, directly or not. */
  mergedInto(rootId: string): EntityRow[];
  /** Every id that stands for the same entity as this one. */
  familyOf(id: string): string[];
}

export async function readMerges(binding: Binding): Promise<Merges> {
  const merged = await selectFrom(binding, 'entities').selectAll().where('mergedInto', '>', '').execute();
  // Sorted here, because `order by id` would make the database scan every entity.
  merged.sort((a, b) => (a.id < b.id ? -1 : 1));
  const targets = new Map(merged.map(({ id, mergedInto }) => [id, mergedInto]));
  const rootOf = (id: string): string => {
    let root = id;
    // Bounded, since a hand-edited export could hold a loop.
    for (let hops = 0; hops < merged.length; hops++) {
      const target = targets.get(root);
      if (!target) break;
      root = target;
    }
    return root;
  };
  const mergedInto = (rootId: string): EntityRow[] => merged.filter(({ id }) => rootOf(id) === rootId);
  return {
    rootOf,
    mergedInto,
    familyOf: (id) => [rootOf(id), ...mergedInto(rootOf(id)).map((entity) => entity.id)],
  };
}

export async function redirect(binding: Binding, ids: string[], mergedInto: string | null): Promise<void> {
  await inChunks(ids, (chunk) =>
    updateTable(binding, 'entities').set({ mergedInto }).where('id', 'in', chunk),
  );
}

/** Before entities are deleted, moves those that were merged into each under the oldest of them. */
export async function reparentMerges(binding: Binding, deletedIds: string[]): Promise<void> {
  for (const id of deletedIds) {
    const relatives = await selectFrom(binding, 'entities')
      .select(['id', 'mergedInto'])
      .where((row) => row.or([row('id', '=', id), row('mergedInto', '=', id)]))
      .orderBy('id')
      .execute();
    const [oldest, ...others] = relatives.filter((entity) => entity.id !== id).map((entity) => entity.id);
    if (oldest === undefined) continue;
    await redirect(binding, [oldest], relatives.find((entity) => entity.id === id)?.mergedInto ?? null);
    await redirect(binding, others, oldest);
  }
}
