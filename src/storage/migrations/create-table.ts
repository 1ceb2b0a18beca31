import { type ColumnDataType, type CreateTableBuilder, type Kysely, sql } from 'kysely';

/** A migration sees the tables of its own time, not today's. */
// biome-ignore lint/suspicious/noExplicitAny: Kysely's own convention for migrations
export type Migrating = { database: Kysely<any>; dialect: 'sqlite' | 'postgres' };

type ColumnType = 'text' | 'integer' | 'real' | 'bytes';

interface TableDefinition {
  /** A type ending in `?` may be null. */
  columns: Record<string, ColumnType | `${ColumnType}?`>;
  key: string[];
  indexes?: string[][];
  unique?: string[][];
  /** Rows hold long text, which SQLite keeps better outside the key's B-tree. */
  wide?: boolean;
}

const SQL_TYPES: Record<Migrating['dialect'], Record<ColumnType, ColumnDataType>> = {
  sqlite: { text: 'text', integer: 'integer', real: 'real', bytes: 'blob' },
  postgres: { text: 'text', integer: 'bigint', real: 'double precision', bytes: 'bytea' },
};

export async function createTable(
  { database, dialect }: Migrating,
  name: string,
  { columns, key, indexes = [], unique = [], wide = false }: TableDefinition,
): Promise<void> {
  let table: CreateTableBuilder<string, string> = database.schema.createTable(name);
  for (const [column, declared] of Object.entries(columns)) {
    const type = declared.replace('?', '') as ColumnType;
    // Byte order on both databases, so that ids and cursors sort alike.
    const sqlType =
      dialect === 'postgres' && type === 'text' ? sql`text collate "C"` : SQL_TYPES[dialect][type];
    table = table.addColumn(column, sqlType, (builder) =>
      declared.endsWith('?') ? builder : builder.notNull(),
    );
  }
  table = table.addPrimaryKeyConstraint(`${name}Key`, key);
  if (dialect === 'sqlite' && !wide) table = table.modifyEnd(sql`without rowid`);
  await table.execute();

  for (const indexed of [...indexes, ...unique]) {
    const suffix = indexed.filter((column) => column !== 'subject').join('_');
    const index = database.schema.createIndex(`${name}_${suffix}`).on(name).columns(indexed);
    await (unique.includes(indexed) ? index.unique() : index).execute();
  }
}
