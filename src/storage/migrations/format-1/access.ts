import type { Migrating } from '../create-table.js';

export type AccessTables = Record<never, never>;

export async function createAccessTables(_migrating: Migrating): Promise<void> {}
