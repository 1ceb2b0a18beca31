import { z } from 'zod';
import { type Binding, nowMs } from '../../ledger/binding.js';
import { DAY_MS, toIso } from '../../memory/time.js';

const count = z.number().int();

const totalsSchema = z.object({
  calls: count,
  failures: count.describe('Calls that gave no usable reply.'),
  inputTokens: count,
  outputTokens: count,
});

export const usageSchema = z.object({
  since: z.string().describe('The first UTC day that is counted.'),
  total: totalsSchema,
  items: z
    .array(z.object({ day: z.string(), model: z.string(), purpose: z.string(), ...totalsSchema.shape }))
    .describe('Newest first.'),
});
export type Usage = z.infer<typeof usageSchema>;

/** A subject's language-model calls over some UTC days, of which today is the last. */
export async function readUsage(binding: Binding, days: number): Promise<Usage> {
  const since = toIso(nowMs(binding) - (days - 1) * DAY_MS).slice(0, 10);
  const items = await binding.database
    .selectFrom('modelUsage')
    .select(['day', 'model', 'purpose', 'calls', 'failures', 'inputTokens', 'outputTokens'])
    .where('subject', '=', binding.subject)
    .where('day', '>=', since)
    .orderBy('day', 'desc')
    .orderBy('model')
    .orderBy('purpose')
    .execute();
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
