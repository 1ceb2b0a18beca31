import { type Mention, nameKey, type Statement } from '../../memory/records/statement.js';
import { UNNAMED_USER } from '../../memory/vocabulary.js';
import { inChunks } from '../../storage/in-chunks.js';
import type { Binding } from '../binding.js';
import { newId } from '../new-id.js';
import type { MemoryRecord } from '../records/read-records.js';
import { bequeathMerges } from './merges.js';
import { addNames, dropAliases, findEntities } from './names.js';

/** Records whom and what a memory's statement mentions, creating entities that are new. Gives their ids. */
export async function linkEntities(
  binding: Binding,
  memoryId: string,
  statement: Statement,
): Promise<string[]> {
  const { database, subject } = binding;
  const named = [statement.entity, statement.objectEntity].flatMap((name): Mention[] =>
    name === undefined ? [] : [{ name, type: name === UNNAMED_USER ? 'person' : 'other', aliases: [] }],
  );
  const mentions = new Map(
    [...named, ...statement.mentions].map((mention) => [nameKey(mention.name), mention]),
  );
  const known = await findEntities(binding, [...mentions.keys()]);

  const entityIds = new Set<string>();
  for (const [key, mention] of mentions) {
    const entityId = known.get(key)?.id ?? (await createEntity(binding, mention));
    await addNames(binding, entityId, mention.aliases);
    entityIds.add(entityId);
  }
  await inChunks([...entityIds], (ids) =>
    database
      .insertInto('mentions')
      .values(ids.map((entityId) => ({ subject, entityId, memoryId })))
      .onConflict((conflict) => conflict.doNothing()),
  );
  return [...entityIds];
}

/** For a correction: the memory mentions what its new words do, and nothing else. */
export async function relinkEntities(
  binding: Binding,
  memoryId: string,
  statement: Statement,
): Promise<void> {
  const entityIds = await linkEntities(binding, memoryId, statement);
  const removed = await binding.database
    .deleteFrom('mentions')
    .where('subject', '=', binding.subject)
    .where('memoryId', '=', memoryId)
    .$if(entityIds.length > 0, (query) => query.where('entityId', 'not in', entityIds))
    .returning('entityId')
    .execute();
  await dropUnmentioned(binding, removed);
}

/** Forgets what these memories mention, the aliases that they gave, and every entity that nothing else mentions. */
export async function unlinkEntities(binding: Binding, records: MemoryRecord[]): Promise<void> {
  const { database, subject } = binding;
  const removed = await inChunks(records, (chunk) =>
    database
      .deleteFrom('mentions')
      .where('subject', '=', subject)
      .where(
        'memoryId',
        'in',
        chunk.map(({ row }) => row.id),
      )
      .returning('entityId'),
  );
  await dropUnmentioned(binding, removed);
  const statements = records.flatMap(({ changes }) => changes.map(({ statement }) => statement));
  await dropAliases(
    binding,
    statements.flatMap(({ mentions }) => mentions.flatMap(({ aliases }) => aliases)),
  );
}

async function dropUnmentioned(binding: Binding, removed: { entityId: string }[]): Promise<void> {
  const { database, subject } = binding;
  const mentioned = database.selectFrom('mentions').select('entityId').where('subject', '=', subject);
  const orphans = await inChunks([...new Set(removed.map(({ entityId }) => entityId))], (ids) =>
    database
      .selectFrom('entities')
      .select('id')
      .where('subject', '=', subject)
      .where('id', 'in', ids)
      .where('id', 'not in', mentioned.where('entityId', 'in', ids)),
  );
  const orphanIds = orphans.map(({ id }) => id);
  await bequeathMerges(binding, orphanIds);
  await inChunks(orphanIds, (ids) =>
    database.deleteFrom('entities').where('subject', '=', subject).where('id', 'in', ids),
  );
  await inChunks(orphanIds, (ids) =>
    database.deleteFrom('entityNames').where('subject', '=', subject).where('entityId', 'in', ids),
  );
}

async function createEntity(binding: Binding, { name, type }: Mention): Promise<string> {
  const { database, subject } = binding;
  const id = newId('n');
  await database.insertInto('entities').values({ subject, id, name, type, mergedInto: null }).execute();
  await addNames(binding, id, [name]);
  return id;
}
