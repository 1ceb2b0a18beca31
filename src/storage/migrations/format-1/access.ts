import { createTable, type Migrating } from '../create-table.js';

/** A key to the HTTP server. It may span subjects, so it belongs to none. */
export interface AccessKeyRow {
  id: string;
  /** SHA-256 of the secret, which is never stored. */
  hash: string;
  name: string | null;
  access: 'read' | 'write';
  /** JSON arrays. */
  subjects: string;
  prefixes: string;
  createdAt: number;
  revokedAt: number | null;
}

export interface AccessTables {
  accessKeys: AccessKeyRow;
}

export async function createAccessTables(migrating: Migrating): Promise<void> {
  await createTable(migrating, 'accessKeys', {
    columns: {
      id: 'text',
      hash: 'text',
      name: 'text?',
      access: 'text',
      subjects: 'text',
      prefixes: 'text',
      createdAt: 'integer',
      revokedAt: 'integer?',
    },
    key: ['id'],
    unique: [['hash']],
  });
}
