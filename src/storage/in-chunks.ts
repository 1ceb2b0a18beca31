import type { SelectQueryBuilder } from 'kysely';
import type { Database } from './dialect.js';
import type { Tables } from './tables.js';

/** Keeps a statement short enough not to hold up the event loop, and far under both databases' limits on parameters. */
export const CHUNK_SIZE = 250;

export function* chunks<Item>(items: readonly Item[], size: number = CHUNK_SIZE): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Runs a statement for each chunk of a list, and joins the rows. An empty list runs none. */
export async function inChunks<Item, Row>(
  items: readonly Item[],
  statement: (chunk: Item[]) => { execute(): Promise<Row[]> },
): Promise<Row[]> {
  const rows: Row[][] = [];
  for (const chunk of chunks(items)) rows.push(await statement(chunk).execute());
  return rows.flat();
}

/** Runs up to 500 queries, each with its own order and limit, as one statement, and joins the rows. */
export async function selectEach<Table extends keyof Tables, Row>(
  database: Database,
  queries: SelectQueryBuilder<Tables, Table, Row>[],
): Promise<Row[]> {
  // SQLite allows a limit in a part of a union only inside a subquery.
  const [first, ...others] = queries.map((query) => database.selectFrom(query.as('part')).selectAll());
  return first ? (first.unionAll(others as never).execute() as Promise<Row[]>) : [];
}
