import type {
  DeleteQueryBuilder,
  DeleteResult,
  Insertable,
  JoinBuilder,
  SelectQueryBuilder,
  StringReference,
  UpdateQueryBuilder,
  UpdateResult,
} from 'kysely';
import { inChunks } from '../storage/in-chunks.js';
import type { Tables } from '../storage/tables.js';
import type { Binding } from './binding.js';

// Kysely can't type a query on a generic table, so these functions build it for `episodes` and cast the result.

/** A table whose rows each belong to a subject. */
export type Table = {
  [Name in keyof Tables]: Tables[Name] extends { subject: string } ? Name : never;
}[keyof Tables];

type NewRow<Name extends Table> = Insertable<Tables[Name]>;

/** Begins a query for the subject's rows of a table. */
export function selectFrom<Name extends Table>(
  { database, subject }: Binding,
  table: Name,
): SelectQueryBuilder<Tables, Name, object> {
  return database.selectFrom(table as 'episodes').where(subjectOf(table), '=', subject) as never;
}

/** Begins an update of the subject's rows of a table. */
export function updateTable<Name extends Table>(
  { database, subject }: Binding,
  table: Name,
): UpdateQueryBuilder<Tables, Name, Name, UpdateResult> {
  return database.updateTable(table as 'episodes').where('subject', '=', subject) as never;
}

/** Begins a deletion of the subject's rows of a table. */
export function deleteFrom<Name extends Table>(
  { database, subject }: Binding,
  table: Name,
): DeleteQueryBuilder<Tables, Name, DeleteResult> {
  return database.deleteFrom(table as 'episodes').where('subject', '=', subject) as never;
}

/** Joins the rows of one subject in which two columns are equal. */
export function joinOn<Joined, Name extends keyof Joined>(
  join: JoinBuilder<Joined, Name>,
  left: StringReference<Joined, Name>,
  right: StringReference<Joined, Name>,
): JoinBuilder<Joined, Name> {
  return join.onRef(subjectOf(left) as never, '=', subjectOf(right) as never).onRef(left, '=', right);
}

export async function countRows<Name extends Table>(
  query: SelectQueryBuilder<Tables, Name, object>,
): Promise<number> {
  const counted = query.select(({ fn }) => fn.countAll<number>().as('count'));
  return ((await counted.executeTakeFirstOrThrow()) as { count: number }).count;
}

export async function insertRows<Name extends Table>(
  binding: Binding,
  table: Name,
  rows: NewRow<Name>[],
): Promise<void> {
  await inChunks(rows, (chunk) => insertInto(binding, table, chunk));
}

/** Inserts the rows whose keys the table doesn't have yet. */
export async function insertMissing<Name extends Table>(
  binding: Binding,
  table: Name,
  rows: NewRow<Name>[],
): Promise<void> {
  await inChunks(rows, (chunk) =>
    insertInto(binding, table, chunk).onConflict((conflict) => conflict.doNothing()),
  );
}

/** Inserts rows, and updates those that exist. `key` is the table's primary key without `subject`. */
export async function upsertRows<Name extends Table>(
  binding: Binding,
  table: Name,
  key: (keyof Tables[Name] & string)[],
  rows: NewRow<Name>[],
): Promise<void> {
  const unique = ['subject', ...key] as 'id'[];
  const updated = (Object.keys(rows[0] ?? {}) as 'id'[]).filter((column) => !unique.includes(column));
  await inChunks(rows, (chunk) =>
    insertInto(binding, table, chunk).onConflict((conflict) =>
      conflict
        .columns(unique)
        .doUpdateSet(({ ref }) =>
          Object.fromEntries(updated.map((column) => [column, ref(`excluded.${column}`)])),
        ),
    ),
  );
}

function insertInto({ database }: Binding, table: Table, rows: object[]) {
  return database.insertInto(table as 'episodes').values(rows as NewRow<'episodes'>[]);
}

/** The `subject` column of a table, which is given by its name or by one of its qualified columns. */
function subjectOf(reference: string): 'episodes.subject' {
  return `${reference.split('.')[0] as 'episodes'}.subject`;
}
