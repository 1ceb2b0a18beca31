import { sql } from 'kysely';
import { pgvectorSchema } from '../../postgres/postgres-vectors.js';
import { createTable, type Migrating } from '../create-table.js';

export async function createSearchTables(migrating: Migrating): Promise<void> {
  await createTable(migrating, 'searchShelves', {
    columns: { subject: 'text', kind: 'text', generation: 'text', version: 'integer' },
    key: ['subject', 'kind'],
  });
  await createTable(migrating, 'searchBlocks', {
    columns: {
      subject: 'text',
      kind: 'text',
      number: 'integer',
      version: 'integer',
      model: 'text',
      completeFor: 'text',
      entries: 'text',
      postings: 'bytes',
      signs: 'bytes',
      owners: 'bytes',
    },
    key: ['subject', 'kind', 'number'],
    indexes: [
      ['subject', 'kind', 'version'],
      ['subject', 'completeFor'],
    ],
    wide: true,
  });
  await createTable(migrating, 'searchItems', {
    columns: { subject: 'text', id: 'text', kind: 'text', block: 'integer' },
    key: ['subject', 'id'],
  });
  await createTable(migrating, 'searchVectors', {
    columns: {
      subject: 'text',
      passage: 'text',
      id: 'text',
      model: 'text',
      spanStart: 'integer',
      spanEnd: 'integer',
      tokenSigns: 'bytes',
      ...(migrating.dialect === 'sqlite' && { vector: 'bytes' }),
    },
    key: ['subject', 'passage'],
    indexes: [['subject', 'id']],
    wide: true,
  });
  if (migrating.dialect === 'postgres') await adaptToPostgres(migrating);
}

/** Hashes and signs don't compress, and a passage is read whole, so its row is kept in one piece. */
async function adaptToPostgres({ database }: Migrating): Promise<void> {
  const schema = await pgvectorSchema(database);
  await sql`alter table search_vectors add column vector ${sql.id(schema)}.halfvec not null,
    alter token_signs set storage external, set (toast_tuple_target = 8160)`.execute(database);
  await sql`alter table search_blocks alter entries set storage external,
    alter postings set storage external, alter signs set storage external`.execute(database);
}
