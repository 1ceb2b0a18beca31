import { nameKey } from '../../memory/records/statement.js';
import { daysOf } from '../local/days-of.js';
import { fittingGroups, withHandles } from './handles.js';
import { isoDateOf } from './iso-date-of.js';
import type { PromptedOperation } from './prompter.js';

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
