import { CamelCasePlugin, type Compilable, type CompiledQuery, type KyselyPlugin } from 'kysely';
import type { Database, Dialect } from './dialect.js';

/** What decides how a prepared query is sent. */
export interface Planning {
  readonly dialect: Dialect;
  /**
   * Whether a subject is known to be small. PostgreSQL makes a kept plan for the average subject. Where most are tiny,
   * that plan scans the subject, so the statements of a large one have to be planned each time.
   */
  isSmall(subject: string): boolean;
}

let statements = 0;

/** The name under which PostgreSQL may keep a statement's plan. Kysely passes on only text, so it is in a comment. */
export function statementName(sql: string): string | undefined {
  return /^\/\* (sediment_\d+) \*\//.exec(sql)?.[1];
}

type Values = { subject: string } & Record<string, string | number | string[]>;

/**
 * A query that is built and compiled once for each dialect, where that would cost more than running it.
 * `build` gets a placeholder for each value, so it may only pass them on as parameters, and a list to `dialect.listed`.
 */
export function preparedQuery<Given extends Values, Row>(
  build: (
    database: Database,
    given: Given,
    dialect: Dialect,
  ) => { withPlugin(plugin: KyselyPlugin): Compilable<Row> },
): (database: Database, planning: Planning, given: Given) => Promise<Row[]> {
  const compiled = new Map<Dialect['name'], { query: CompiledQuery<Row>; named: string }>();
  const name = `sediment_${statements++}`;
  const compile = (database: Database, dialect: Dialect, keys: string[]) => {
    const placeholders = Object.fromEntries(keys.map((key) => [key, Symbol(key)]));
    // Names are converted last, so that the keys which `jsonRows` takes from them stay as they were written.
    const built = build(database.withoutPlugins(), placeholders as unknown as Given, dialect);
    const query = built.withPlugin(new CamelCasePlugin()).compile();
    return { query, named: `/* ${name} */ ${query.sql}` };
  };
  return async (database, planning, given) => {
    const { dialect } = planning;
    const statement = compiled.get(dialect.name) ?? compile(database, dialect, Object.keys(given));
    compiled.set(dialect.name, statement);
    const { query, named } = statement;
    const parameters = query.parameters.map((parameter) => {
      const value = typeof parameter === 'symbol' ? given[parameter.description as string] : parameter;
      return Array.isArray(value) ? JSON.stringify(value.filter(isStorable)) : value;
    });
    const keepsPlan = dialect.name === 'postgres' && planning.isSmall(given.subject);
    const sql = keepsPlan ? named : query.sql;
    return (await database.executeQuery<Row>({ ...query, sql, parameters })).rows;
  };
}

/** PostgreSQL refuses JSON with a NUL or a lone surrogate. No stored text has either, so such a string matches nothing. */
function isStorable(text: string): boolean {
  return text.isWellFormed() && !text.includes('\0');
}
