import { PostgresDialect, sql } from 'kysely';
import { jsonArrayFrom } from 'kysely/helpers/postgres';
import type { Database, Dialect, Inspection } from '../dialect.js';
import { openPool, readPostgresUrl } from './postgres-connection.js';

/** How long a writer waits for another, as on SQLite. */
const LOCK_WAIT = '60s';

/** The server ends a transaction whose process has frozen or vanished, before those who wait for it give up. */
const LONGEST_STALL = '45s';

const NOT_SCRUBBED =
  'PostgreSQL keeps deleted bytes in its own files, statistics and backups until it overwrites them.';

export async function openPostgres(url: string): Promise<Dialect> {
  const target = readPostgresUrl(url);
  return {
    name: 'postgres',
    location: target.location,
    kysely: new PostgresDialect({ pool: openPool(target) }),
    tableNames: async (database) => {
      const query = sql<{ name: string }>`
        select tablename as name from pg_tables where schemaname = current_schema()`;
      return (await query.execute(database)).rows.map(({ name }) => name);
    },
    // The settings last for one transaction, so that a pooler may hand the connection to anyone afterwards.
    lock: async (transaction, key) => {
      await sql`select set_config('lock_timeout', ${LOCK_WAIT}, true),
        set_config('idle_in_transaction_session_timeout', ${LONGEST_STALL}, true),
        pg_advisory_xact_lock(hashtextextended(${key}, 0))`.execute(transaction);
    },
    skipLocked: (query) => query.forUpdate().skipLocked(),
    compareJson(object, key, operator, bound) {
      const text = sql`(${object}::json ->> ${key}::text)`;
      const value = typeof bound === 'number' ? sql`${text}::double precision` : sql`${text} collate "C"`;
      // Only a case keeps the cast from being tried on a value of another type.
      return sql`case when json_typeof(${object}::json -> ${key}::text) = ${typeof bound}
        then ${value} ${sql.raw(operator)} ${bound} else false end`;
    },
    listed: (strings) => sql`(select value from json_array_elements_text(${strings}::json))`,
    isAmong: (column, subquery) => sql`${column} = any(array${subquery})`,
    jsonRows: jsonArrayFrom as Dialect['jsonRows'],
    scrub: async () => ({ pending: false, notices: [NOT_SCRUBBED] }),
    now: () => sql`(extract(epoch from clock_timestamp()) * 1000)::bigint`,
    inspect,
    // The pool has explained its errors already.
    explain: () => undefined,
  };
}

async function inspect(database: Database): Promise<Inspection> {
  const facts = sql<Pick<Inspection, 'version' | 'bytes'>>`
    select concat('PostgreSQL ', current_setting('server_version')) as version,
      pg_database_size(current_database()) as bytes`;
  const switchedOff = sql<{ name: string }>`
    select name from pg_settings where name in ('fsync', 'full_page_writes', 'synchronous_commit') and setting = 'off'`;
  const [found] = (await facts.execute(database)).rows;
  const { rows } = await switchedOff.execute(database);
  return {
    version: found?.version ?? 'PostgreSQL',
    bytes: found?.bytes ?? 0,
    damage: [],
    risks: rows.map(({ name }) => `${name} is off, so a crash can lose acknowledged writes.`),
  };
}
