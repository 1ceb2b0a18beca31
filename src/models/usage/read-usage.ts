import { type Binding, nowMs } from '../../ledger/binding.js';
import { readUsageSince, usageDay } from '../../ledger/work/model-usage.js';
import { DAY_MS } from '../../memory/time.js';
import type { Usage } from './usage.js';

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
