import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { testSubject } from '../../../test/support/stores.js';

test('a look-up by a list of ids uses its index, and never scans the subject', async () => {
  const { database } = (await testSubject()).workspace;
  const ids = Array.from({ length: 100 }, (_, number) => `id${number}`);
  for (const [table, column] of [
    ['evidence', 'episode_id'],
    ['memories', 'attribute_key'],
    ['search_vectors', 'id'],
  ]) {
    const { rows } = await sql`explain query plan select * from ${sql.table(table)}
      where subject = 'tester' and ${sql.ref(column)} in (${sql.join(ids)})`.execute(database);
    expect(rows).toMatchObject([{ detail: expect.stringContaining(`subject=? AND ${column}=?`) }]);
  }
});
