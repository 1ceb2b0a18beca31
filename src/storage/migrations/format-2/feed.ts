import { createTable, type Migrating } from '../create-table.js';

export async function createFeedTables(migrating: Migrating): Promise<void> {
  await createTable(migrating, 'feed', {
    columns: {
      subject: 'text',
      ordinal: 'integer',
      number: 'integer',
      id: 'text',
      scope: 'text?',
      type: 'text',
      memoryId: 'text?',
      changeId: 'text?',
      candidateId: 'text?',
      recordedAt: 'integer',
    },
    key: ['subject', 'ordinal'],
    indexes: [
      ['subject', 'number'],
      ['number', 'ordinal'],
    ],
  });
  await createTable(migrating, 'feedHead', { columns: { id: 'integer', number: 'integer' }, key: ['id'] });
  await migrating.database.insertInto('feedHead').values({ id: 1, number: 0 }).execute();
  await createTable(migrating, 'webhook', {
    columns: { id: 'integer', cursor: 'text', leaseToken: 'text?', leaseUntil: 'integer' },
    key: ['id'],
  });
}
