import type { Migrating } from '../create-table.js';

export async function countRemovals({ database }: Migrating): Promise<void> {
  await database.schema
    .alterTable('searchShelves')
    .addColumn('removals', 'integer', (column) => column.notNull().defaultTo(0))
    .execute();
}
