import { type Expression, expressionBuilder, type SqlBool } from 'kysely';
import type { Tables } from '../../storage/tables.js';
import { type Coverage, coversAll } from './grant.js';

/** Sorts after every other character, so that a prefix becomes a range and needs no LIKE pattern. */
export const LAST_CHARACTER = '\u{10FFFF}';

/** Says in SQL what `covers` says, of a row's `subject`. */
export function coveredBy(coverage: Coverage): Expression<SqlBool> {
  const row = expressionBuilder<Tables, 'subjects'>();
  if (coversAll(coverage)) return row.lit(true);
  return row.or([
    ...coverage.subjects.map((subject) => row('subject', '=', subject)),
    ...coverage.prefixes.map((start) => row.between('subject', start, start + LAST_CHARACTER)),
  ]);
}
