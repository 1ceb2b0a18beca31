import type { Selectable } from 'kysely';
import type { z } from 'zod';
import { groupBy, idsOf } from '../memory/collections.js';
import { SedimentError } from '../memory/errors.js';
import type { Tables } from '../storage/tables.js';
import type { Binding } from './binding.js';
import { selectFrom, type Table } from './queries.js';

type Row<Name extends Table> = Selectable<Tables[Name]>;
export type Column<Name extends Table> = keyof Row<Name> & string;

/** Few enough rows that a page of the longest episodes still fits in memory. */
const PAGE = 200;

/** A subject's rows of a table, in pages, by a column that is unique within the subject. */
export async function* pages<Name extends Table>(
  binding: Binding,
  table: Name,
  key: Column<Name>,
): AsyncGenerator<Row<Name>[]> {
  const column = binding.database.dynamic.ref(key);
  for (let after: unknown = ''; ; ) {
    const page = (await selectFrom(binding, table as Table)
      .selectAll()
      .where(column, '>', after)
      .orderBy(column)
      .limit(PAGE)
      .execute()) as Row<Name>[];
    if (page.length > 0) yield page;
    if (page.length < PAGE) return;
    after = page.at(-1)?.[key];
  }
}

/** Loads the child rows of a page of parents, and returns a function that gives one parent's rows. */
export async function rowsOf<Name extends Table>(
  binding: Binding,
  parents: { id: string }[],
  table: Name,
  parentKey: Column<Name>,
  ...order: Column<Name>[]
): Promise<(parent: { id: string }) => Row<Name>[]> {
  const { dynamic } = binding.database;
  let query = selectFrom(binding, table as Table)
    .selectAll()
    .where(dynamic.ref(parentKey), 'in', idsOf(parents));
  for (const column of [parentKey, ...order]) query = query.orderBy(dynamic.ref(column));
  const groups = groupBy((await query.execute()) as Row<Name>[], (row): unknown => row[parentKey]);
  return ({ id }) => groups.get(id) ?? [];
}

export function encodeCursor(position: unknown): string {
  return Buffer.from(JSON.stringify(position)).toString('base64url');
}

export function decodeCursor<Position>(
  cursor: string,
  schema: z.ZodType<Position>,
  label = 'cursor',
): Position {
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch (cause) {
    throw new SedimentError('invalid_input', `${label}: not one that this call gave out.`, { cause });
  }
}
