import type { Migrating } from '../create-table.js';

export type EntityTables = Record<never, never>;

export async function createEntityTables(_migrating: Migrating): Promise<void> {}
