import { type Binding, nowMs } from '../../ledger/binding.js';
import { DAY_MS, toIso } from '../../memory/time.js';
import type { Usage } from './usage.js';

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
