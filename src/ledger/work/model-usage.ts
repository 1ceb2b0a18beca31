import { toIso } from '../../memory/time.js';
import type { ModelUsageRow } from '../../storage/tables.js';
import { type Binding, transact } from '../binding.js';
import { selectFrom } from '../queries.js';

type UsageKey = Pick<ModelUsageRow, 'day' | 'model' | 'purpose'>;
type Counts = Pick<ModelUsageRow, 'calls' | 'failures' | 'inputTokens' | 'outputTokens'>;

/** The UTC day under which a moment's calls are counted. */
export function usageDay(ms: number): string {
  return toIso(ms).slice(0, 10);
}

/** Counts a call before it is made. */
export function bookCall(binding: Binding, key: UsageKey, inputTokens: number): Promise<void> {
  return transact(binding, async ({ database, subject }) => {
    await database
      .insertInto('modelUsage')
      .values({ subject, ...key, calls: 1, failures: 0, inputTokens, outputTokens: 0 })
      .onConflict((conflict) =>
        conflict.columns(['subject', 'day', 'model', 'purpose']).doUpdateSet((row) => ({
          calls: row('modelUsage.calls', '+', 1),
          inputTokens: row('modelUsage.inputTokens', '+', inputTokens),
        })),
      )
      .execute();
  });
}

/** Adds a finished call's remaining cost. It only updates, so it can't recreate a row that was erased meanwhile. */
export function settleCall(binding: Binding, key: UsageKey, more: Omit<Counts, 'calls'>): Promise<void> {
  return transact(binding, async ({ database, subject }) => {
    await database
      .updateTable('modelUsage')
      .set((row) => ({
        failures: row('failures', '+', more.failures),
        inputTokens: row('inputTokens', '+', more.inputTokens),
        outputTokens: row('outputTokens', '+', more.outputTokens),
      }))
      .where((row) => row.and({ subject, ...key }))
      .execute();
  });
}

/** From the day `since` on, the latest day first. */
export function readUsageSince(binding: Binding, since: string): Promise<(UsageKey & Counts)[]> {
  return selectFrom(binding, 'modelUsage')
    .select(['day', 'model', 'purpose', 'calls', 'failures', 'inputTokens', 'outputTokens'])
    .where('day', '>=', since)
    .orderBy('day', 'desc')
    .orderBy('model')
    .orderBy('purpose')
    .execute();
}
