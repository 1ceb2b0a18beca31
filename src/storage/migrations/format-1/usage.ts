import { createTable, type Migrating } from '../create-table.js';

/** One subject's language-model calls in one UTC day. It holds counts, and none of their text. */
export interface ModelUsageRow {
  subject: string;
  /** YYYY-MM-DD */
  day: string;
  model: string;
  purpose: string;
  calls: number;
  failures: number;
  inputTokens: number;
  outputTokens: number;
}

export interface UsageTables {
  modelUsage: ModelUsageRow;
}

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
