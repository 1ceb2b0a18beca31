import { sql } from 'kysely';
import { SedimentError } from '../../memory/errors.js';
import type { Database, Dialect } from '../dialect.js';
import { fixStatistics } from '../sqlite/fix-statistics.js';
import { createTable, type Migrating } from './create-table.js';
import { createAccessTables } from './format-1/access.js';
import { createEntityTables } from './format-1/entities.js';
import { createJobTables } from './format-1/jobs.js';
import { createLedgerTables } from './format-1/ledger.js';
import { createSearchTables } from './format-1/search.js';
import { createUsageTables } from './format-1/usage.js';
import { FORMAT_2 } from './format-2.js';

type Step = (migrating: Migrating) => Promise<void>;

/** IndexEntry n takes a store from format n to n + 1. A released entry is never edited. */
const MIGRATIONS: Step[][] = [
  [
    createLedgerTables,
    createEntityTables,
    createJobTables,
    createSearchTables,
    createUsageTables,
    createAccessTables,
  ],
  FORMAT_2,
];

export const FORMAT = MIGRATIONS.length;

/** Brings a store to the current format in one transaction. Of several processes that start at once, one does. */
export async function migrate(database: Database, dialect: Dialect): Promise<void> {
  if ((await storedFormat(database, dialect)) === FORMAT) return;

  await database
    .transaction()
    .setIsolationLevel('read committed')
    .execute(async (transaction) => {
      await dialect.lock(transaction, 'migration');
      const migrating: Migrating = { database: transaction, dialect: dialect.name };
      const stored = await storedFormat(transaction, dialect);
      if (stored === 0) {
        if (dialect.name === 'postgres') await requireUtf8(transaction, dialect);
        await createTable(migrating, 'sedimentFormats', { columns: { format: 'integer' }, key: ['format'] });
      }
      for (const [index, steps] of [...MIGRATIONS.entries()].slice(stored)) {
        for (const step of steps) await step(migrating);
        await transaction
          .insertInto('sedimentFormats')
          .values({ format: index + 1 })
          .execute();
      }
      if (dialect.name === 'sqlite') await fixStatistics(migrating);
    });
}

async function requireUtf8(database: Database, { location }: Dialect): Promise<void> {
  const query = sql<{ encoding: string }>`select current_setting('server_encoding') as encoding`;
  const encoding = (await query.execute(database)).rows[0]?.encoding;
  if (encoding === 'UTF8') return;
  throw new SedimentError(
    'storage_unavailable',
    `${location} has the encoding ${encoding}. Create the database with the encoding UTF8.`,
  );
}

async function storedFormat(database: Database, dialect: Dialect): Promise<number> {
  const tables = await dialect.tableNames(database);
  if (!tables.includes('sediment_formats')) {
    if (tables.length === 0 || dialect.name === 'postgres') return 0;
    throw new SedimentError(
      'storage_unavailable',
      `${dialect.location} is another program's database (it has a table "${tables[0]}"). Choose a new file.`,
    );
  }
  const { format } = await database
    .selectFrom('sedimentFormats')
    .select('format')
    .orderBy('format', 'desc')
    .executeTakeFirstOrThrow();
  if (format > FORMAT) {
    throw new SedimentError(
      'schema_too_new',
      `${dialect.location} has format ${format}, and this version of Sediment reads up to ${FORMAT}. Upgrade Sediment.`,
    );
  }
  return format;
}
