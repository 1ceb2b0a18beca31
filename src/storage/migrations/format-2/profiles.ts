import { createTable, type Migrating } from '../create-table.js';

export async function createProfileTable(migrating: Migrating): Promise<void> {
  await createTable(migrating, 'profiles', {
    columns: {
      subject: 'text',
      scope: 'text',
      person: 'text',
      revision: 'integer',
      expiresAt: 'integer',
      content: 'text',
    },
    key: ['subject', 'scope', 'person'],
    wide: true,
  });
}
