import { sql } from 'kysely';
import { openStorage } from '../../src/storage/storage.js';

/** Fills a store with copies of one subject's rows, in minutes where consolidating each would take hours. */
export async function copySubject(location: string, original: string, copies: string[]): Promise<void> {
  const storage = await openStorage(location);
  const database = storage.database.withoutPlugins();
  const tables = (await database.introspection.getTables())
    .map(({ name, columns }) => ({ name, columns: columns.map((column) => column.name) }))
    .filter(({ columns }) => columns.includes('subject'));
  for (const copy of copies) {
    await database.transaction().execute(async (transaction) => {
      for (const { name, columns } of tables) {
        const values = columns.map((column) => (column === 'subject' ? sql.lit(copy) : sql.id(column)));
        await sql`insert into ${sql.id(name)} (${sql.join(columns.map((column) => sql.id(column)))})
          select ${sql.join(values)} from ${sql.id(name)} where subject = ${original}`.execute(transaction);
      }
    });
  }
  // As autovacuum would have, had the rows come over months.
  if (storage.dialect.name === 'postgres') await sql`analyze`.execute(database);
  await storage.close();
}

export async function sizeInBytes(location: string): Promise<number> {
  const { database, dialect, close } = await openStorage(location);
  const size =
    dialect.name === 'postgres'
      ? sql<{ bytes: number }>`select pg_database_size(current_database()) as bytes`
      : sql<{
          bytes: number;
        }>`select page_count * page_size as bytes from pragma_page_count, pragma_page_size`;
  return (await size.execute(database).finally(close)).rows[0]?.bytes ?? 0;
}
