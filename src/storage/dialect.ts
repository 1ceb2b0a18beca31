import type {
  Expression,
  Kysely,
  Dialect as KyselyDialect,
  RawBuilder,
  SelectQueryBuilder,
  SqlBool,
} from 'kysely';
import type { SedimentError } from '../memory/errors.js';
import type { Tables } from './tables.js';

/** A connection or a transaction. */
export type Database = Kysely<Tables>;

/** Rows as JSON text from SQLite, and parsed from PostgreSQL. */
export type JsonRows<Row> = Row[] | string;

export function parseRows<Row>(rows: JsonRows<Row>): Row[] {
  return typeof rows === 'string' ? JSON.parse(rows) : rows;
}

export interface Inspection {
  version: string;
  bytes: number;
  damage: string[];
  /** Settings under which an acknowledged write can be lost. */
  risks: string[];
}

export interface ScrubResult {
  /** Deleted bytes remain that a later attempt can clear. */
  pending: boolean;
  notices: string[];
}

/** All that differs between SQLite and PostgreSQL. */
export interface Dialect {
  readonly name: 'sqlite' | 'postgres';
  /** Where the data is, without any password. */
  readonly location: string;
  readonly kysely: KyselyDialect;
  tableNames(database: Database): Promise<string[]>;
  /** Keeps every other writer of `key` out until the transaction ends. */
  lock(transaction: Database, key: string): Promise<void>;
  /** Makes a query lock the rows that it returns, and pass over those that others have locked. */
  skipLocked<Table extends keyof Tables, Row>(
    query: SelectQueryBuilder<Tables, Table, Row>,
  ): SelectQueryBuilder<Tables, Table, Row>;
  /** Compares one entry of a JSON object with a bound of its own type. Strings compare by code point. */
  compareJson(
    object: Expression<unknown>,
    key: string,
    operator: '<' | '<=' | '>' | '>=',
    bound: number | string,
  ): Expression<SqlBool>;
  /** A subquery with a row for each string, in the column `value`. The list is one parameter of a `preparedQuery`. */
  listed(strings: string[]): RawBuilder<{ value: string }>;
  /** Whether a column has one of a subquery's values. Each value is looked up, however many the planner expects. */
  isAmong(column: Expression<string | null>, subquery: Expression<unknown>): Expression<SqlBool>;
  /** A subquery's rows as one JSON value, so that one statement can read several tables. Its columns must be named. */
  jsonRows<Row>(subquery: SelectQueryBuilder<Tables, never, Row>): RawBuilder<JsonRows<Row>>;
  /** One attempt to remove deleted bytes from the files, as far as the database allows. */
  scrub(): Promise<ScrubResult>;
  /** The time in milliseconds, on the one clock that all who share the database can agree on. */
  now(): Expression<number>;
  /** Checks what only the database knows: its files, or its settings. */
  inspect(database: Database): Promise<Inspection>;
  /** Turns a driver's error into a coded one, if users can act on it. */
  explain(error: unknown): SedimentError | undefined;
}
