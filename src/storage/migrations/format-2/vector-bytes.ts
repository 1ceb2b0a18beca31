import { sql } from 'kysely';
import type { Migrating } from '../create-table.js';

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
