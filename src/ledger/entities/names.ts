import type { SelectQueryBuilder } from 'kysely';
import type { EntityRef } from '../../memory/records/entity.js';
import { nameKey } from '../../memory/records/statement.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { Tables } from '../../storage/tables.js';
import type { Binding } from '../binding.js';
import { readMerges } from './merges.js';

/** The entities that go by these names, keyed by `nameKey`. */
export async function findEntities(
  { database, subject }: Binding,
  names: string[],
): Promise<Map<string, EntityRef>> {
  const rows = await inChunks([...new Set(names.map(nameKey))], (keys) =>
    database
      .selectFrom('entityNames')
      .innerJoin('entities', (join) =>
        join
          .onRef('entities.subject', '=', 'entityNames.subject')
          .onRef('entities.id', '=', 'entityNames.entityId'),
      )
      .select(['key', 'id', 'entities.name', 'type'])
      .where('entityNames.subject', '=', subject)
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
  return binding.database
    .selectFrom('mentions')
    .select('memoryId')
    .where('subject', '=', binding.subject)
    .where('entityId', 'in', familyOf(await entityIdOf(binding, name)));
}

/** What is no known name is taken for an id. */
export async function entityIdOf(binding: Binding, nameOrId: string): Promise<string> {
  return (await findEntities(binding, [nameOrId])).get(nameKey(nameOrId))?.id ?? nameOrId;
}

export async function loadEntityRefs(
  { database, subject }: Binding,
  ids: string[],
): Promise<Map<string, EntityRef>> {
  const rows = await inChunks([...new Set(ids)], (chunk) =>
    database
      .selectFrom('entities')
      .select(['id', 'name', 'type'])
      .where('subject', '=', subject)
      .where('id', 'in', chunk),
  );
  return new Map(rows.map((entity) => [entity.id, entity]));
}

/** A name that another entity bears stays that one's. */
export async function addNames(
  { database, subject }: Binding,
  entityId: string,
  names: string[],
): Promise<void> {
  await inChunks(names, (chunk) =>
    database
      .insertInto('entityNames')
      .values(chunk.map((name) => ({ subject, key: nameKey(name), entityId, name })))
      .onConflict((conflict) => conflict.doNothing()),
  );
}

/** Forgets these names, but for any that is an entity's own. Gives how many went. */
export async function dropAliases(binding: Binding, names: string[]): Promise<number> {
  const known = await findEntities(binding, names);
  const keys = [...known].flatMap(([key, { name }]) => (key === nameKey(name) ? [] : key));
  await inChunks(keys, (chunk) =>
    binding.database
      .deleteFrom('entityNames')
      .where('subject', '=', binding.subject)
      .where('key', 'in', chunk),
  );
  return keys.length;
}
