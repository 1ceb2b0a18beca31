import type { Binding } from './binding.js';

/** A number that rises whenever a memory of the subject changes. */
export async function readRevision({ database, subject }: Binding): Promise<number> {
  const row = await database
    .selectFrom('subjects')
    .select('revision')
    .where('subject', '=', subject)
    .executeTakeFirst();
  return row?.revision ?? 0;
}

/** Records that memories of these scopes changed, which also makes their surfaces stale. */
export async function bumpRevision({ database, subject }: Binding, scopes: string[]): Promise<void> {
  if (scopes.length === 0) return;
  const { revision } = await database
    .updateTable('subjects')
    .set((row) => ({ revision: row('revision', '+', 1) }))
    .where('subject', '=', subject)
    .returning('revision')
    .executeTakeFirstOrThrow();
  await database
    .insertInto('scopes')
    .values([...new Set(scopes)].map((scope) => ({ subject, scope, revision })))
    .onConflict((conflict) => conflict.columns(['subject', 'scope']).doUpdateSet({ revision }))
    .execute();
}
