import { createTable, type Migrating } from '../create-table.js';

export async function createRereadTable(migrating: Migrating): Promise<void> {
  await createTable(migrating, 'rereads', {
    columns: { subject: 'text', engine: 'text', lastEpisodeId: 'text' },
    key: ['subject'],
  });
}
