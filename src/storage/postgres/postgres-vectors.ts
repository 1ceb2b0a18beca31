import { type Kysely, sql } from 'kysely';

/**
 * Names a schema that has a type `halfvec`. Format 1 gave vectors that type of pgvector's, and a new store passes
 * through format 1, so where the extension is missing this makes a stand-in. Format 2 drops it.
 */
export async function pgvectorSchema<Tables>(database: Kysely<Tables>): Promise<string> {
  const installed = sql<{ name: string }>`
    select nspname as name from pg_type join pg_namespace on pg_namespace.oid = typnamespace
    where typname = 'halfvec' and nspname = current_schema()`;
  // The query builder would rewrite a name with capitals.
  const own = sql<{ name: string }>`
    select case when current_schema() ~ '[A-Z]' then 'pg_temp' else current_schema() end as name`;
  const [found] = (await installed.execute(database)).rows;
  if (found) return found.name;
  const [{ name }] = (await own.execute(database)).rows as [{ name: string }];
  await sql`create domain ${sql.id(name)}.halfvec as real[]`.execute(database);
  return name;
}
