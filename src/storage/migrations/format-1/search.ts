import { sql } from 'kysely';
import { pgvectorSchema } from '../../postgres/postgres-vectors.js';
import { createTable, type Migrating } from '../create-table.js';

type Kind = 'episode' | 'memory';

/** A subject has one shelf of episodes and one of memories. */
export interface SearchShelfRow {
  subject: string;
  kind: Kind;
  /** Changes when anything is removed. */
  generation: string;
  /** Rises with every write. */
  version: number;
}

export interface SearchBlockRow {
  subject: string;
  kind: Kind;
  number: number;
  /** The shelf's version when this was written. */
  version: number;
  model: string;
  /** The model, once every text in the block has its vectors; until then empty. */
  completeFor: string;
  entries: string;
  postings: Buffer;
  signs: Buffer;
  owners: Buffer;
}

/** Which block holds an episode or a memory. */
export interface SearchItemRow {
  subject: string;
  id: string;
  kind: Kind;
  block: number;
}

export interface SearchVectorRow {
  subject: string;
  /** The text's id and the passage's number in it. */
  passage: string;
  id: string;
  model: string;
  spanStart: number;
  spanEnd: number;
  /** The signs of each token's vector. Empty when the embedder gives none. */
  tokenSigns: Buffer;
  vector: Buffer | string;
}

export interface SearchTables {
  searchShelves: SearchShelfRow;
  searchBlocks: SearchBlockRow;
  searchItems: SearchItemRow;
  searchVectors: SearchVectorRow;
}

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
