import { CamelCasePlugin, Kysely } from 'kysely';
import { SedimentError } from '../memory/errors.js';
import type { Database, Dialect } from './dialect.js';
import { isFile } from './is-file.js';
import { keyedQueue } from './keyed-queue.js';
import { migrate } from './migrations/migrate.js';
import { SearchIndex } from './search/search-index.js';
import type { Tables } from './tables.js';

export interface Storage {
  /** For reads. Inside `write`, use the transaction instead: this sees none of its changes, and may wait for it. */
  readonly database: Database;
  readonly dialect: Dialect;
  readonly search: SearchIndex;
  /**
   * Runs `work` in a transaction, with no other writer of the subject. Never call a model inside it. A subject's writes
   * run in the order of the calls. `prepare` runs in this write's turn, before it takes a connection or a lock.
   */
  write<Result>(
    subject: string,
    work: (transaction: Database) => Promise<Result>,
    prepare?: () => Promise<void>,
  ): Promise<Result>;
  close(): Promise<void>;
}

export async function openStorage(location: string): Promise<Storage> {
  const dialect = await openDialect(location);
  const database = new Kysely<Tables>({ dialect: dialect.kysely, plugins: [new CamelCasePlugin()] });
  try {
    await migrate(database, dialect);
  } catch (error) {
    await database.destroy();
    throw dialect.explain(error) ?? error;
  }
  const search = new SearchIndex(dialect);
  // A busy subject's writers wait here, where they hold no connection that other subjects need.
  const inTurn = keyedQueue();
  return {
    database,
    dialect,
    search,
    write: (subject, work, prepare) =>
      inTurn(subject, async () => {
        await prepare?.();
        const result = await database
          .transaction()
          // Under a stricter default, a writer would not see what was committed while it waited for the lock.
          .setIsolationLevel('read committed')
          .execute(async (transaction) => {
            await dialect.lock(transaction, `subject:${subject}`);
            return work(transaction);
          });
        await search.afterCommit(database, subject);
        return result;
      }),
    close: () => {
      search.close();
      return database.destroy();
    },
  };
}

async function openDialect(location: string): Promise<Dialect> {
  if (location === ':memory:' || isFile(location))
    return (await import('./sqlite/sqlite-dialect.js')).openSqlite(location);
  const scheme = /^([a-z\d+]+):\/\//i.exec(location)?.[1]?.toLowerCase();
  // What is no file and has no scheme is a mistyped PostgreSQL URL, which that dialect explains.
  if (scheme === undefined || scheme === 'postgres' || scheme === 'postgresql')
    return (await import('./postgres/postgres-dialect.js')).openPostgres(location);
  throw new SedimentError(
    'invalid_input',
    `database: ${scheme}:// is not supported. Give a file's path, ":memory:" or a postgres:// URL.`,
  );
}
