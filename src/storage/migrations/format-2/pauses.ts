import type { Migrating } from '../create-table.js';

export async function addPauses({ database }: Migrating): Promise<void> {
  await database.schema.alterTable('work').addColumn('pausedBy', 'text').execute();
}
