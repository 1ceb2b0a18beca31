import { type Expression, sql } from 'kysely';
import { UNNAMED_USER } from '../../memory/vocabulary.js';
import { type Binding, visibleScopes } from '../binding.js';
import { findEntities } from '../entities/names.js';

/** The subject's human speakers. It hops from name to name in the index, and so reads no message. */
export async function peopleOf({ database, subject }: Binding): Promise<string[]> {
  const nextAfter = (name: Expression<string>) =>
    sql`(select min(speaker) from episodes where subject = ${subject} and origin = 'human' and speaker > ${name})`;
  const people = sql<{ name: string }>`
    with recursive people (name) as (
      select ${nextAfter(sql.lit(''))} union all select ${nextAfter(sql.ref('name'))} from people where name is not null
    ) select name from people where name is not null`;
  return (await people.execute(database)).rows.map(({ name }) => name);
}

/** Whom "I" must mean when nobody is named: the only person who has spoken, if nothing is known of an unnamed user. */
export async function onlyPerson(binding: Binding): Promise<string | undefined> {
  const [name, ...others] = await peopleOf(binding);
  if (name === undefined || others.length > 0) return undefined;
  if ((await findEntities(binding, [UNNAMED_USER])).size > 0) return undefined;
  const scopes = visibleScopes(binding);
  const seen = await binding.database
    .selectFrom('episodes')
    .select('id')
    .where('subject', '=', binding.subject)
    .where('origin', '=', 'human')
    .where('speaker', '=', name)
    .$if(scopes !== undefined, (query) => query.where('scope', 'in', scopes ?? []))
    .limit(1)
    .executeTakeFirst();
  return seen && name;
}
