import { nameKey } from '../../memory/statement.js';
import { estimateTokens } from '../../memory/tokens.js';
import { kinds } from '../../memory/vocabulary.js';
import { headOf } from '../../models/language/fit-text.js';
import { abstention } from '../abstention.js';
import { fittingGroups, withHandles } from './handles.js';
import type { PromptedOperation } from './prompter.js';
import { isoDateOf } from './reading.js';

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

export const answer: PromptedOperation<'answer'> = async (input, { prompter, signal }) => {
  const question = headOf(input.question, prompter.inputTokens / 2);
  const [best] = fittingGroups(input.memories, prompter.inputTokens - estimateTokens(question));
  if (!best) return abstention('There are no memories to answer from.', 1);

  const { shown, find } = withHandles(best);
  const reply = await prompter.ask('answer', { question, memories: shown }, signal);
  if (reply.abstain) return abstention(reply.rationale, reply.confidence);
  const citations = [...new Set(reply.citations.flatMap((handle) => find(handle)?.id ?? []))];
  if (citations.length === 0 || !reply.answer) {
    return abstention('The model gave no answer that cites a memory it was shown.', 0);
  }
  return { ...reply, citations };
};
