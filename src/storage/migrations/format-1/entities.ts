import type { EntityType } from '../../../memory/vocabulary.js';
import { createTable, type Migrating } from '../create-table.js';

export interface EntityTables {
  entities: { subject: string; id: string; name: string; type: EntityType; mergedInto: string | null };
  /** Every name of an entity, its own too, under the form in which names are compared. */
  entityNames: { subject: string; key: string; entityId: string; name: string };
  mentions: { subject: string; entityId: string; memoryId: string };
  /** The predicates that a subject adds to the seeded ones. `definition` is JSON. */
  predicates: { subject: string; name: string; definition: string };
  /** The change of a memory that a step of upkeep last looked at. Losing these costs only the work. */
  upkeepMarks: { subject: string; memoryId: string; step: string; changeId: string };
}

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
