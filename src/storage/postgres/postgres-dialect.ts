import { PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import type { Dialect } from '../dialect.js';

export async function openPostgres(url: string): Promise<Dialect> {
  const { host, pathname } = new URL(url);
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  return {
    name: 'postgres',
    location: `postgres://${host}${pathname}`,
    kysely: new PostgresDialect({ pool: new pg.Pool({ connectionString: url, types }) }),
    tableNames: async (database) => {
      const query = sql<{
        name: string;
      }>`select tablename as name from pg_tables where schemaname = current_schema()`;
      return (await query.execute(database)).rows.map(({ name }) => name);
    },
    lock: async (transaction, key) => {
      await sql`select pg_advisory_xact_lock(hashtextextended(${key}, 0))`.execute(transaction);
    },
    skipLocked: (query) => query.forUpdate().skipLocked(),
    scrub: async () => [],
    explain: () => undefined,
  };
}
