import { createTable, type Migrating } from '../create-table.js';

export async function createJobTables(migrating: Migrating): Promise<void> {
  await createTable(migrating, 'jobs', {
    columns: {
      subject: 'text',
      id: 'text',
      scope: 'text',
      runner: 'text',
      status: 'text',
      batchKey: 'text',
      createdAt: 'integer',
      endedAt: 'integer?',
      candidateIds: 'text',
      result: 'text?',
    },
    key: ['subject', 'id'],
    indexes: [
      ['subject', 'status'],
      ['subject', 'batchKey'],
    ],
    wide: true,
  });
  await createTable(migrating, 'surfaces', {
    columns: {
      subject: 'text',
      scope: 'text',
      revision: 'integer?',
      language: 'text?',
      sourcesKey: 'text?',
      builtAt: 'integer?',
      failedRevision: 'integer?',
      failureId: 'text?',
      failure: 'text?',
      points: 'text?',
    },
    key: ['subject', 'scope'],
    wide: true,
  });
  await createTable(migrating, 'prominence', {
    columns: { subject: 'text', memoryId: 'text', scope: 'text', permanence: 'text', rank: 'real' },
    key: ['subject', 'memoryId'],
    indexes: [['subject', 'scope', 'permanence', 'rank', 'memoryId']],
  });
}
