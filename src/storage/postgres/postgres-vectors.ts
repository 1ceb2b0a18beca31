import { type Kysely, sql } from 'kysely';
import { messageOf, SedimentError } from '../../memory/errors.js';
import type { VectorColumn } from '../search/vector-column.js';

/** A vector is pgvector's `halfvec`, holding the same whole numbers as on SQLite, and compared in the server. */
export function postgresVectors(): VectorColumn {
  let schema: string | undefined;
  return {
    encode: (vector) => `[${vector.join()}]`,
    compare: async (database, query) => {
      schema ??= await pgvectorSchema(database);
      const literal = `[${Array.from(query, (value) => value.toFixed(4)).join()}]`;
      return {
        selection: sql`${sql.id(schema)}.cosine_distance(vector, ${literal}::${sql.id(schema)}.halfvec)`,
        // The distance to a vector of zeros is NaN.
        cosine: (distance) => 1 - (distance as number) || 0,
      };
    },
  };
}

/** The schema that holds pgvector, which need not be on the search path. Installs the extension if it can. */
export async function pgvectorSchema<Tables>(database: Kysely<Tables>): Promise<string> {
  const installed = sql<{ name: string; version: string }>`
    select nspname as name, extversion as version
    from pg_extension join pg_namespace on pg_namespace.oid = extnamespace where extname = 'vector'`;
  let [found] = (await installed.execute(database)).rows;
  if (!found) {
    await sql`create extension if not exists vector with schema public`.execute(database).catch((error) => {
      const cause = error.cause ?? error;
      throw lacksPgvector(messageOf(cause), 'create extension vector', cause);
    });
    [found] = (await installed.execute(database)).rows;
  }
  if (found && !/^0\.[0-6]\./.test(found.version)) return found.name;
  throw lacksPgvector(`this database has ${found?.version}`, 'alter extension vector update');
}

function lacksPgvector(reason: string, statement: string, cause?: unknown): SedimentError {
  return new SedimentError(
    'storage_unavailable',
    `Sediment needs the pgvector extension, 0.7 or later (${reason}). ` +
      `Install it on the server, then run "${statement}" in this database as a superuser.`,
    { cause },
  );
}
