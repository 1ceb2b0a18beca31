import { createTable, type Migrating } from '../create-table.js';

export async function createEntityTables(migrating: Migrating): Promise<void> {
  await createTable(migrating, 'entities', {
    columns: { subject: 'text', id: 'text', name: 'text', type: 'text', mergedInto: 'text?' },
    key: ['subject', 'id'],
    indexes: [['subject', 'mergedInto']],
  });
  await createTable(migrating, 'entityNames', {
    columns: { subject: 'text', key: 'text', entityId: 'text', name: 'text' },
    key: ['subject', 'key'],
    indexes: [['subject', 'entityId']],
  });
  await createTable(migrating, 'mentions', {
    columns: { subject: 'text', entityId: 'text', memoryId: 'text' },
    key: ['subject', 'entityId', 'memoryId'],
    indexes: [['subject', 'memoryId']],
  });
  await createTable(migrating, 'predicates', {
    columns: { subject: 'text', name: 'text', definition: 'text' },
    key: ['subject', 'name'],
  });
  await createTable(migrating, 'upkeepMarks', {
    columns: { subject: 'text', memoryId: 'text', step: 'text', changeId: 'text' },
    key: ['subject', 'memoryId', 'step'],
  });
}
