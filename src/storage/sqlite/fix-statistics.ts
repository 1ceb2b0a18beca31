import { sql } from 'kysely';
import type { Migrating } from '../migrations/create-table.js';

/** Columns with few values, which hardly narrow a search. */
const BROAD = new Set(['subject', 'scope', 'kind', 'type', 'origin', 'permanence']);

const TABLE_ROWS = 1_000_000;
const ROWS_PER_VALUE = 10;

interface IndexRow {
  tableName: string;
  indexName: string;
  isUnique: number;
  columns: string;
}

/**
 * Tells SQLite's planner, once, what a large store looks like. With no statistics it takes a subject to have
 * ten rows, and scans the subject rather than use an index. Measured ones would date from when the store was small.
 */
export async function fixStatistics({ database }: Migrating): Promise<void> {
  // The key of a table without row ids goes by the table's name.
  const { rows } = await sql<IndexRow>`
    select tables.name as table_name, indexes."unique" as is_unique,
      iif(tables.wr and indexes.origin = 'pk', tables.name, indexes.name) as index_name,
      (select group_concat(name order by seqno) from pragma_index_info(indexes.name)) as columns
    from pragma_table_list as tables, pragma_index_list(tables.name) as indexes`.execute(database);

  // Analysing the schema table creates the table of statistics, and later makes this connection read it.
  await sql`analyze sqlite_schema`.execute(database);
  await sql`delete from sqlite_stat1`.execute(database);
  const values = rows.map((index) => sql`(${index.tableName}, ${index.indexName}, ${statisticOf(index)})`);
  await sql`insert into sqlite_stat1 values ${sql.join(values)}`.execute(database);
  await sql`analyze sqlite_schema`.execute(database);
}

/** The table's rows, then how many are left after each column of the index. */
function statisticOf({ columns, isUnique }: IndexRow): string {
  let rows = TABLE_ROWS;
  const left = columns.split(',').map((column) => {
    rows = Math.ceil(BROAD.has(column) ? rows / 4 : Math.min(rows / 2, ROWS_PER_VALUE));
    return rows;
  });
  return [TABLE_ROWS, ...(isUnique ? left.with(-1, 1) : left)].join(' ');
}
