import { type Binding, nowMs, transact } from '../../ledger/binding.js';
import { bookCall, settleCall, usageDay } from '../../ledger/work/model-usage.js';
import { SedimentError } from '../../memory/errors.js';
import type { Meter } from '../language/language-model.js';
import type { Budget } from '../language/model-options.js';
import { announceModelCall } from './model-calls.js';
import { readUsage } from './read-usage.js';

/** Books each call before it is made, under the subject's lock, so that processes share one budget. */
export function usageMeter(binding: Binding, budget: Budget = {}): Meter {
  return {
    async begin({ model, purpose, inputTokens: booked }) {
      const key = { day: usageDay(nowMs(binding)), model, purpose };
      await transact(binding, async (locked) => {
        await requireRoom(locked, budget, booked);
        await bookCall(locked, key, booked);
      });
      return {
        end: ({ inputTokens, outputTokens, failed }) => {
          announceModelCall({ model, purpose, inputTokens, outputTokens, failed });
          return settleCall(binding, key, {
            failures: Number(failed),
            inputTokens: Math.round(inputTokens) - booked,
            outputTokens: Math.round(outputTokens),
          });
        },
      };
    },
  };
}

async function requireRoom(
  binding: Binding,
  { callsPerDay, tokensPerDay }: Budget,
  wanted: number,
): Promise<void> {
  if (callsPerDay === undefined && tokensPerDay === undefined) return;
  const { calls, inputTokens, outputTokens } = (await readUsage(binding, 1)).total;
  const tokens = inputTokens + outputTokens;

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
