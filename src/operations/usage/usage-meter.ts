import { type Binding, nowMs } from '../../ledger/binding.js';
import { SedimentError } from '../../memory/errors.js';
import { toIso } from '../../memory/time.js';
import type { Meter } from '../../models/language/language-model.js';
import type { Budget } from '../../models/language/model-options.js';
import type { Database } from '../../storage/dialect.js';

/** Books each call before it is made, under the subject's lock, so that processes share one budget. */
export function usageMeter(binding: Binding, budget: Budget = {}): Meter {
  const { storage, subject } = binding;
  return {
    async begin({ model, purpose, inputTokens: booked }) {
      const key = { subject, day: toIso(nowMs(binding)).slice(0, 10), model, purpose };
      await storage.write(subject, async (database) => {
        await requireRoom(database, key, budget, booked);
        await database
          .insertInto('modelUsage')
          .values({ ...key, calls: 1, failures: 0, inputTokens: booked, outputTokens: 0 })
          .onConflict((conflict) =>
            conflict.columns(['subject', 'day', 'model', 'purpose']).doUpdateSet((row) => ({
              calls: row('modelUsage.calls', '+', 1),
              inputTokens: row('modelUsage.inputTokens', '+', booked),
            })),
          )
          .execute();
      });
      return {
        async end({ inputTokens, outputTokens, failed }) {
          await storage.write(subject, (database) =>
            database
              .updateTable('modelUsage')
              .set((row) => ({
                failures: row('failures', '+', failed ? 1 : 0),
                inputTokens: row('inputTokens', '+', Math.round(inputTokens) - booked),
                outputTokens: row('outputTokens', '+', Math.round(outputTokens)),
              }))
              .where((row) => row.and(key))
              .execute(),
          );
        },
      };
    },
  };
}

async function requireRoom(
  database: Database,
  { subject, day }: { subject: string; day: string },
  { callsPerDay, tokensPerDay }: Budget,
  wanted: number,
): Promise<void> {
  if (callsPerDay === undefined && tokensPerDay === undefined) return;
  const rows = await database
    .selectFrom('modelUsage')
    .selectAll()
    .where((row) => row.and({ subject, day }))
    .execute();
  const calls = rows.reduce((sum, row) => sum + row.calls, 0);
  const tokens = rows.reduce((sum, row) => sum + row.inputTokens + row.outputTokens, 0);

  let spent: string | undefined;
  if (callsPerDay !== undefined && calls >= callsPerDay) spent = `${calls} of ${callsPerDay} calls`;
  else if (tokensPerDay !== undefined && tokens + wanted > tokensPerDay) {
    spent = `${tokens} of ${tokensPerDay} tokens, and the next call needs about ${wanted}`;
  }
  if (spent) {
    throw new SedimentError(
      'budget_exceeded',
      `Today's budget for the language model is spent (${spent}). Raise it, or wait until midnight UTC.`,
    );
  }
}
