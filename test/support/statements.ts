import { DefaultQueryExecutor, TransactionBuilder } from 'kysely';
import { vi } from 'vitest';

/** The statements that every open store runs during `call`, as `{ sql, parameters }`, with each `begin` and `commit`. */
export async function statementsOf(call) {
  const queries = vi.spyOn(DefaultQueryExecutor.prototype, 'executeQuery');
  const transactions = vi.spyOn(TransactionBuilder.prototype, 'execute');
  try {
    await call();
    return [
      ...queries.mock.calls.map(([{ sql, parameters }]) => ({ sql, parameters })),
      ...transactions.mock.calls.flatMap(() => ['begin', 'commit'].map((sql) => ({ sql, parameters: [] }))),
    ];
  } finally {
    queries.mockRestore();
    transactions.mockRestore();
  }
}
