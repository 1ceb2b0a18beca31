import { sql } from 'kysely';
import type { Binding } from '../binding.js';
import type { Column, Table } from '../pages.js';
import type { Faults } from './fault.js';

type Place = { [Name in Table]: `${Name}.${Column<Name>}` }[Table];

/** Each value of the first column must be in the second, unless it is null or empty. */
export type Reference = readonly [from: Place, to: Place, problem: string];

/** The tables have no foreign keys, which would slow every write, so this stands in for them. */
export async function* brokenReferences({ database, subject }: Binding, references: Reference[]): Faults {
  for (const [from, to, problem] of references) {
    const tableOf = (place: Place) => sql.table(place.slice(0, place.indexOf('.')));
    const broken = sql<{ id: string }>`
      select distinct ${sql.ref(from)} as id from ${tableOf(from)}
      where subject = ${subject} and ${sql.ref(from)} != ''
        and not exists (select 1 from ${tableOf(to)} where subject = ${subject} and ${sql.ref(to)} = ${sql.ref(from)})`;
    for (const { id } of (await broken.execute(database)).rows) yield { problem, id };
  }
}
