import { SedimentError } from '../../memory/errors.js';
import { toMs } from '../../memory/time.js';
import { headOf } from '../../models/language/fit-text.js';
import { withHandles } from './handles.js';
import type { PromptedOperation } from './prompter.js';

export const reconcile: PromptedOperation<'reconcile'> = async ({ a, b }, { prompter, signal }) => {
  // The format has no dates, and takes B for the later one.
  const inOrder = (toMs(a.date) ?? -Infinity) > (toMs(b.date) ?? Infinity) ? [b, a] : [a, b];
  const { shown, find } = withHandles(
    inOrder.map((item) => ({ ...item, text: headOf(item.text, prompter.inputTokens / 2) })),
  );
  const [earlier = a, later = b] = shown;
  const reply = await prompter.ask('reconcile', { a: earlier, b: later }, signal);
  if (reply.verdict === 'consistent' || !reply.weaker_id || reply.weaker_id === 'null') {
    return { ...reply, weaker_id: null };
  }
  const weaker = find(reply.weaker_id);
  if (!weaker) {
    throw new SedimentError('model_output', 'RECONCILE: weaker_id names neither of the two memories.');
  }
  return { ...reply, weaker_id: weaker.id };
};
