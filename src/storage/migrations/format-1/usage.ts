import { createTable, type Migrating } from '../create-table.js';

export async function createUsageTables(migrating: Migrating): Promise<void> {
  await createTable(migrating, 'modelUsage', {
    columns: {
      subject: 'text',
      day: 'text',
      model: 'text',
      purpose: 'text',
      calls: 'integer',
      failures: 'integer',
      inputTokens: 'integer',
      outputTokens: 'integer',
    },
    key: ['subject', 'day', 'model', 'purpose'],
  });
}
