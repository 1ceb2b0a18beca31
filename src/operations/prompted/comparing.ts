import { SedimentError } from '../../memory/errors.js';
import { nameKey } from '../../memory/statement.js';
import { toMs } from '../../memory/time.js';
import { headOf } from '../../models/language/fit-text.js';
import { daysOf } from '../local/dates/days-of.js';
import type { OutputOf } from '../operations.js';
import { fittingGroups, withHandles } from './handles.js';
import type { PromptedOperation } from './prompter.js';
import { isoDateOf } from './reading.js';

export const consolidate: PromptedOperation<'consolidate'> = async ({ memories }, { prompter, signal }) => {
  const insights: OutputOf<'consolidate'>['insights'] = [];
  for (const group of fittingGroups(memories, prompter.inputTokens).filter(({ length }) => length > 1)) {
    const { shown, find } = withHandles(group);
    for (const { content, evidence } of (await prompter.ask('consolidate', { memories: shown }, signal))
      .insights) {
      const sources = [...new Set(evidence.map(find))];
      const copied = group.some(({ text }) => nameKey(text) === nameKey(content));
      // An insight joins memories; one that rests on a single memory, or repeats one, adds nothing.
      if (content && !copied && sources.length > 1 && sources.every((source) => source !== undefined)) {
        insights.push({ content, evidence: sources.map(({ id }) => id) });
      }
    }
  }
  return { insights };
};

export const compact: PromptedOperation<'compact'> = async ({ memories }, { prompter, signal }) => {
  const replies = [];
  for (const group of fittingGroups(memories, prompter.inputTokens)) {
    replies.push(await prompter.ask('compact', { memories: withHandles(group).shown }, signal));
  }
  const source = nameKey(memories.map(({ speaker = '', text }) => `${speaker} ${text}`).join(' '));
  const named = replies.flatMap((reply) => reply.preserved_entities);
  // The model's range counts only where code finds no date, as in another language, and its years are in the text.
  const claimed = replies.flatMap(({ date_range: { start, end } }) => [isoDateOf(start), isoDateOf(end)]);
  const found = memories.flatMap(daysOf);
  const days = (
    found.length > 0 ? found : claimed.filter((day) => day && source.includes(day.slice(0, 4)))
  ).sort();
  return {
    summary: replies.map(({ summary }) => summary).join(' '),
    preserved_entities: [...new Set(named)].filter((name) => name && source.includes(nameKey(name))),
    date_range: { start: days[0] ?? null, end: days.at(-1) ?? null },
  };
};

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
