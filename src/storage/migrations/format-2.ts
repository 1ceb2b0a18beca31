import { sql } from 'kysely';
import { createTable, type Migrating } from './create-table.js';

/** The steps from format 1 to 2, in order. */
export const FORMAT_2: ((migrating: Migrating) => Promise<void>)[] = [
  storeVectorsAsBytes,
  createRereadTable,
  prepareErasure,
  createFeedTables,
  createProfileTable,
  addPauses,
  countRemovals,
  createTotals,
];

/** Keeps PostgreSQL's vectors as SQLite's are, one byte a dimension, so that the server needs no extension. */
export async function storeVectorsAsBytes({ database, dialect }: Migrating): Promise<void> {
  if (dialect !== 'postgres') return;
  const standIn = sql<{ name: string }>`
    select atttypid::regtype::text as name from pg_attribute join pg_type on pg_type.oid = atttypid
    where attrelid = 'search_vectors'::regclass and attname = 'vector' and typtype = 'd'`;
  const { rows: standIns } = await standIn.execute(database);

  // The dimensions are whole numbers from -127 to 127.
  await sql`create function sediment_vector_bytes(real[]) returns bytea language sql immutable as $$
    select string_agg(substr(int2send(value::smallint), 2), '' order by position)
    from unnest($1) with ordinality as dimensions(value, position) $$`.execute(database);
  await sql`alter table search_vectors
    alter vector type bytea using sediment_vector_bytes(vector::real[]), alter vector set storage external`.execute(
    database,
  );
  await sql`drop function sediment_vector_bytes`.execute(database);
  for (const { name } of standIns) await sql`drop domain ${sql.raw(name)}`.execute(database);
}

async function createRereadTable(migrating: Migrating): Promise<void> {
  await createTable(migrating, 'rereads', {
    columns: { subject: 'text', engine: 'text', lastEpisodeId: 'text' },
    key: ['subject'],
  });
}

async function prepareErasure(migrating: Migrating): Promise<void> {
  const { database, dialect } = migrating;
  await createTable(migrating, 'pendingScrubs', { columns: { id: 'text' }, key: ['id'] });
  // A file of format 1 may hold deleted text in its free space.
  if (
    dialect === 'sqlite' &&
    (await database.selectFrom('subjects').select('subject').limit(1).executeTakeFirst())
  )
    await database.insertInto('pendingScrubs').values({ id: 'format 1' }).execute();

  // These find the reasons that were given for corrections and in review, which may quote what is erased.
  await database.schema.createIndex('changes_number').on('changes').columns(['subject', 'number']).execute();
  await database.schema
    .createIndex('resolutions_decider')
    .on('resolutions')
    .columns(['subject', 'decider'])
    .execute();
}

async function createFeedTables(migrating: Migrating): Promise<void> {
  await createTable(migrating, 'feed', {
    columns: {
      subject: 'text',
      ordinal: 'integer',
      number: 'integer',
      id: 'text',
      scope: 'text?',
      type: 'text',
      memoryId: 'text?',
      changeId: 'text?',
      candidateId: 'text?',
      recordedAt: 'integer',
    },
    key: ['subject', 'ordinal'],
    indexes: [
      ['subject', 'number'],
      ['number', 'ordinal'],
    ],
  });
  await createTable(migrating, 'feedHead', { columns: { id: 'integer', number: 'integer' }, key: ['id'] });
  await migrating.database.insertInto('feedHead').values({ id: 1, number: 0 }).execute();
  await createTable(migrating, 'webhook', {
    columns: { id: 'integer', cursor: 'text', leaseToken: 'text?', leaseUntil: 'integer' },
    key: ['id'],
  });
}

async function createProfileTable(migrating: Migrating): Promise<void> {
  await createTable(migrating, 'profiles', {
    columns: {
      subject: 'text',
      scope: 'text',
      person: 'text',
      revision: 'integer',
      expiresAt: 'integer',
      content: 'text',
    },
    key: ['subject', 'scope', 'person'],
    wide: true,
  });
}

async function addPauses({ database }: Migrating): Promise<void> {
  await database.schema.alterTable('work').addColumn('pausedBy', 'text').execute();
}

async function countRemovals({ database }: Migrating): Promise<void> {
  await database.schema
    .alterTable('searchShelves')
    .addColumn('removals', 'integer', (column) => column.notNull().defaultTo(0))
    .execute();
}

/** Adds running totals and indexes, so that `status`, `entities`, `upkeep` and a profile need not read every memory. */
async function createTotals(migrating: Migrating): Promise<void> {
  const { database } = migrating;
  await createTable(migrating, 'totals', {
    columns: { subject: 'text', counted: 'text', scope: 'text', total: 'integer', lasting: 'integer' },
    key: ['subject', 'counted', 'scope'],
  });
  const lasting = sql`count(*) filter (where current_until = ${sql.lit(Number.MAX_SAFE_INTEGER)})`;
  await sql`insert into totals (subject, counted, scope, total, lasting)
    select subject, 'episodes', scope, count(*), count(*) from episodes where withdrawn_at is null group by subject, scope
    union all select subject, 'memories', scope, count(*), ${lasting} from memories group by subject, scope
    union all select memories.subject, entity_id, scope, count(*), ${lasting}
      from memories join mentions on mentions.subject = memories.subject and memory_id = id
      group by memories.subject, entity_id, scope`.execute(database);

  await database.schema
    .alterTable('memories')
    .addColumn('awaitsUpkeep', 'integer', (column) => column.notNull().defaultTo(1))
    .execute();
  for (const column of ['currentUntil', 'heldFrom', 'awaitsUpkeep'])
    await database.schema
      .createIndex(`memories_${column}`)
      .on('memories')
      .columns(['subject', column])
      .execute();
}
