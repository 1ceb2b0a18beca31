import { nameKey } from '../../memory/records/statement.js';
import { kinds } from '../../memory/vocabulary.js';
import { headOf } from '../../models/language/fit-text.js';
import { isoDateOf } from './iso-date-of.js';
import type { PromptedOperation } from './prompter.js';

/** More rewordings than this only blur a search. */
const MOST_QUERIES = 6;

export const query: PromptedOperation<'query'> = async (input, { prompter, local, signal }) => {
  const { today, question } = input;
  const reply = await prompter.ask(
    'query',
    { today, question: headOf(question, prompter.inputTokens) },
    signal,
  );
  // Code is better at calendars than a model is, so its reading of a date comes first.
  const { temporal_constraints: computed } = await local.query(input, { signal });
  const { after, before } = computed.after || computed.before ? computed : reply.temporal_constraints;
  const range = { after: isoDateOf(after), before: isoDateOf(before) };
  return {
    expanded_queries: [...new Set([question, ...reply.expanded_queries])]
      .filter(Boolean)
      .slice(0, MOST_QUERIES),
    temporal_constraints: range,
    type_filters: kinds.filter((kind) => reply.type_filters.map(nameKey).includes(kind)),
    entities: reply.entities.filter((name) => name && nameKey(question).includes(nameKey(name))),
    intent: range.after || range.before ? 'temporal_lookup' : reply.intent,
  };
};
