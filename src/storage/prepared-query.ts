import { CamelCasePlugin, type Compilable, type CompiledQuery, type KyselyPlugin } from 'kysely';
import type { Database, Dialect } from './dialect.js';

const names = new Map<string, string>();

/** The name under which a database server may keep a statement. Only those of `preparedQuery` have one. */
export function statementName(sql: string): string | undefined {
  return names.get(sql);
}

type Values = Record<string, string | number | string[]>;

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
): (database: Database, dialect: Dialect, given: Given) => Promise<Row[]> {
  const compiled = new Map<Dialect['name'], CompiledQuery<Row>>();
  return async (database, dialect, given) => {
    let query = compiled.get(dialect.name);
    if (!query) {
      const placeholders = Object.fromEntries(Object.keys(given).map((name) => [name, Symbol(name)]));
      // Names are converted last, so that the keys which `jsonRows` takes from them stay as they were written.
      const built = build(database.withoutPlugins(), placeholders as unknown as Given, dialect);
      query = built.withPlugin(new CamelCasePlugin()).compile();
      compiled.set(dialect.name, query);
      if (!names.has(query.sql)) names.set(query.sql, `sediment_${names.size}`);
    }
    const parameters = query.parameters.map((parameter) => {
      const value = typeof parameter === 'symbol' ? given[parameter.description as string] : parameter;
      return Array.isArray(value) ? JSON.stringify(value) : value;
    });
    return (await database.executeQuery<Row>({ ...query, parameters })).rows;
  };
}
