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
  const installed = sql<{ name: string }>`
    select nspname as name from pg_extension join pg_namespace on pg_namespace.oid = extnamespace
    where extname = 'vector'`;
  const [found] = (await installed.execute(database)).rows;
  if (found) return found.name;
  try {
    await sql`create extension if not exists vector with schema public`.execute(database);
    return 'public';
  } catch (cause) {
    throw new SedimentError(
      'storage_unavailable',
      `Sediment needs the pgvector extension, 0.7 or later (${messageOf(cause)}). ` +
        'Install it on the server, then run "create extension vector" in this database as a superuser.',
      { cause },
    );
  }
}
