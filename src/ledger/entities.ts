import type { SelectQueryBuilder } from 'kysely';
import { type Mention, nameKey, type Statement } from '../memory/statement.js';
import { type EntityType, UNNAMED_USER } from '../memory/vocabulary.js';
import { inChunks } from '../storage/in-chunks.js';
import type { Tables } from '../storage/tables.js';
import type { Binding } from './binding.js';
import { newId } from './new-id.js';

export interface KnownEntity {
  id: string;
  name: string;
  type: EntityType;
}

/** The entities that go by these names, keyed by `nameKey`. */
export async function findEntities(
  { database, subject }: Binding,
  names: string[],
): Promise<Map<string, KnownEntity>> {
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

/** A subquery for the ids of the memories that mention an entity. */
export async function memoriesMentioning(
  binding: Binding,
  name: string,
): Promise<SelectQueryBuilder<Tables, 'mentions', { memoryId: string }>> {
  const entity = (await findEntities(binding, [name])).get(nameKey(name));
  return binding.database
    .selectFrom('mentions')
    .select('memoryId')
    .where('subject', '=', binding.subject)
    .where('entityId', '=', entity?.id ?? name);
}

/** Records whom and what a memory's statement mentions, creating entities that are new. */
export async function linkEntities(binding: Binding, memoryId: string, statement: Statement): Promise<void> {
  const { database, subject } = binding;
  const named = [statement.entity, statement.objectEntity].flatMap((name): Mention[] =>
    name === undefined ? [] : [{ name, type: name === UNNAMED_USER ? 'person' : 'other', aliases: [] }],
  );
  const mentions = new Map(
    [...named, ...statement.mentions].map((mention) => [nameKey(mention.name), mention]),
  );
  const known = await findEntities(binding, [...mentions.keys()]);

  const entityIds = new Set<string>();
  for (const [key, mention] of mentions)
    entityIds.add(known.get(key)?.id ?? (await createEntity(binding, mention)));
  await inChunks([...entityIds], (ids) =>
    database
      .insertInto('mentions')
      .values(ids.map((entityId) => ({ subject, entityId, memoryId })))
      .onConflict((conflict) => conflict.doNothing()),
  );
}

/** Forgets what these memories mention, and every entity that nothing else mentions. */
export async function unlinkEntities({ database, subject }: Binding, memoryIds: string[]): Promise<void> {
  const removed = await inChunks(memoryIds, (ids) =>
    database
      .deleteFrom('mentions')
      .where('subject', '=', subject)
      .where('memoryId', 'in', ids)
      .returning('entityId'),
  );
  const mentioned = database.selectFrom('mentions').select('entityId').where('subject', '=', subject);
  const orphans = await inChunks([...new Set(removed.map(({ entityId }) => entityId))], (ids) =>
    database
      .deleteFrom('entities')
      .where('subject', '=', subject)
      .where('id', 'in', ids)
      .where('id', 'not in', mentioned.where('entityId', 'in', ids))
      .returning('id'),
  );
  await inChunks(orphans, (chunk) =>
    database
      .deleteFrom('entityNames')
      .where('subject', '=', subject)
      .where(
        'entityId',
        'in',
        chunk.map(({ id }) => id),
      ),
  );
}

async function createEntity(
  { database, subject }: Binding,
  { name, type, aliases }: Mention,
): Promise<string> {
  const entityId = newId('n');
  await database
    .insertInto('entities')
    .values({ subject, id: entityId, name, type, mergedInto: null })
    .execute();
  await database
    .insertInto('entityNames')
    .values([name, ...aliases].map((alias) => ({ subject, key: nameKey(alias), entityId, name: alias })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return entityId;
}
