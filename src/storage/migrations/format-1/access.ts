import { createTable, type Migrating } from '../create-table.js';

export async function createAccessTables(migrating: Migrating): Promise<void> {
  await createTable(migrating, 'accessKeys', {
    columns: {
      id: 'text',
      hash: 'text',
      name: 'text?',
      access: 'text',
      subjects: 'text',
      prefixes: 'text',
      createdAt: 'integer',
      revokedAt: 'integer?',
    },
    key: ['id'],
    unique: [['hash']],
  });
}
