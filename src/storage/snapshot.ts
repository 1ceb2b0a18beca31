import { sql } from 'kysely';
import type { Database } from './dialect.js';
import { openStorage, type Storage } from './storage.js';

/** Runs a long read against the store as it is at one moment, while others go on writing. */
export async function readSnapshot<Result>(
  storage: Storage,
  read: (database: Database) => Promise<Result>,
): Promise<Result> {
  const { database, dialect } = storage;
  if (dialect.name === 'postgres')
    return database.transaction().setIsolationLevel('repeatable read').execute(read);
  // No second connection can see a database in memory, so there the writers wait.
  if (dialect.location === ':memory:') return database.transaction().execute(read);

  const reader = await openStorage(dialect.location);
  try {
    await sql`begin deferred`.execute(reader.database);
    return await read(reader.database);
  } finally {
    await reader.close();
  }
}
