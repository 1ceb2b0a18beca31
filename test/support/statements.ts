import { DefaultQueryExecutor, TransactionBuilder } from 'kysely';
import { vi } from 'vitest';

/** Each SQLite store asks this every second, whatever is being called. */
const SCRUB_POLL = 'select "id" from "pending_scrubs" limit ?';

/** The statements that every open store runs during `call`, as `{ sql, parameters }`, with each `begin` and `commit`. */
export async function statementsOf(call) {
  const queries = vi.spyOn(DefaultQueryExecutor.prototype, 'executeQuery');
  const transactions = vi.spyOn(TransactionBuilder.prototype, 'execute');
  try {
    await call();
    return [
      ...queries.mock.calls
        .map(([{ sql, parameters }]) => ({ sql, parameters }))
        .filter(({ sql }) => sql !== SCRUB_POLL),
      ...transactions.mock.calls.flatMap(() => ['begin', 'commit'].map((sql) => ({ sql, parameters: [] }))),
    ];
  } finally {
    queries.mockRestore();
    transactions.mockRestore();
  }
}
