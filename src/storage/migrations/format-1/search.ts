import type { Migrating } from '../create-table.js';

export type SearchTables = Record<never, never>;

export async function createSearchTables(_migrating: Migrating): Promise<void> {}
