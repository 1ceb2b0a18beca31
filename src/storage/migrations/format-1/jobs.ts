import type { Migrating } from '../create-table.js';

export type JobTables = Record<never, never>;

export async function createJobTables(_migrating: Migrating): Promise<void> {}
