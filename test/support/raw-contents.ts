import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sql } from 'kysely';
import { internalsOf } from '../../src/store/open-store.js';

/** All that a store holds, in lower case: the bytes of a SQLite file and its journals, or every row of PostgreSQL. */
export async function rawContents(store, database) {
  if (!database.startsWith('postgres')) {
    const files = readdirSync(dirname(database)).map((name) =>
      readFileSync(join(dirname(database), name), 'latin1'),
    );
    return files.join('\n').toLowerCase();
  }
  const { storage } = internalsOf(store);
  const texts = [];
  for (const table of await storage.dialect.tableNames(storage.database)) {
    const { rows } = await sql`select * from ${sql.table(table)}`.execute(storage.database);
    texts.push(
      ...rows
        .flatMap(Object.values)
        .map((value) => (Buffer.isBuffer(value) ? value.toString('latin1') : value)),
    );
  }
  return texts.join('\n').toLowerCase();
}
