import { createTable, type Migrating } from '../create-table.js';

export async function prepareErasure(migrating: Migrating): Promise<void> {
  const { database, dialect } = migrating;
  await createTable(migrating, 'pendingScrubs', { columns: { id: 'text' }, key: ['id'] });
  // A file of format 1 may hold deleted text in its free space.
  if (
    dialect === 'sqlite' &&
    (await database.selectFrom('subjects').select('subject').limit(1).executeTakeFirst())
  )
    await database.insertInto('pendingScrubs').values({ id: 'format 1' }).execute();

  // These find the reasons that were given for corrections and in review, which may quote what is erased.
  await database.schema.createIndex('changes_number').on('changes').columns(['subject', 'number']).execute();
  await database.schema
    .createIndex('resolutions_decider')
    .on('resolutions')
    .columns(['subject', 'decider'])
    .execute();
}
