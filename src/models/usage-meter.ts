import { channel } from 'node:diagnostics_channel';
import { type Binding, nowMs, transact } from '../ledger/binding.js';
import { bookCall, readUsageSince, settleCall, usageDay } from '../ledger/work/model-usage.js';
import { SedimentError } from '../memory/errors.js';
import { DAY_MS } from '../memory/time.js';
import type { Meter } from './language/language-model.js';
import type { Budget } from './language/model-options.js';
import type { Usage } from './usage.js';

/** Records each call before it is made, under the subject's lock, so that processes share one budget. */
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
          modelCalls.publish({ model, purpose, inputTokens, outputTokens, failed } satisfies ModelCall);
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

/** A subject's language-model calls over some UTC days, of which today is the last. */
export async function readUsage(binding: Binding, days: number): Promise<Usage> {
  const since = usageDay(nowMs(binding) - (days - 1) * DAY_MS);
  const items = await readUsageSince(binding, since);
  const sum = (key: keyof Usage['total']): number => items.reduce((total, item) => total + item[key], 0);
  return {
    since,
    total: {
      calls: sum('calls'),
      failures: sum('failures'),
      inputTokens: sum('inputTokens'),
      outputTokens: sum('outputTokens'),
    },
    items,
  };
}

/** A metered call that has ended. It names no subject. */
export interface ModelCall {
  model: string;
  purpose: string;
  inputTokens: number;
  outputTokens: number;
  failed: boolean;
}

const modelCalls = channel('sediment:model-call');

/** Calls the listener for every model call in this process, until the returned function is called. */
export function watchModelCalls(listener: (call: ModelCall) => void): () => void {
  const hear = (call: unknown): void => listener(call as ModelCall);
  modelCalls.subscribe(hear);
  return () => void modelCalls.unsubscribe(hear);
}
