import { sql } from 'kysely';
import { createTable, type Migrating } from '../create-table.js';

/** What spares `status`, `entities`, `upkeep` and a profile from reading every memory. */
export async function createTotals(migrating: Migrating): Promise<void> {
  const { database } = migrating;
  await createTable(migrating, 'totals', {
    columns: { subject: 'text', counted: 'text', scope: 'text', total: 'integer', lasting: 'integer' },
    key: ['subject', 'counted', 'scope'],
  });
  const lasting = sql`count(*) filter (where current_until = ${sql.lit(Number.MAX_SAFE_INTEGER)})`;
  await sql`insert into totals (subject, counted, scope, total, lasting)
    select subject, 'episodes', scope, count(*), count(*) from episodes where withdrawn_at is null group by subject, scope
    union all select subject, 'memories', scope, count(*), ${lasting} from memories group by subject, scope
    union all select memories.subject, entity_id, scope, count(*), ${lasting}
      from memories join mentions on mentions.subject = memories.subject and memory_id = id
      group by memories.subject, entity_id, scope`.execute(database);

  await database.schema
    .alterTable('memories')
    .addColumn('awaitsUpkeep', 'integer', (column) => column.notNull().defaultTo(1))
    .execute();
  for (const column of ['currentUntil', 'heldFrom', 'awaitsUpkeep'])
    await database.schema
      .createIndex(`memories_${column}`)
      .on('memories')
      .columns(['subject', column])
      .execute();
}
