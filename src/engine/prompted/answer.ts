import { estimateTokens } from '../../memory/text/tokens.js';
import { headOf } from '../../models/language/fit-text.js';
import { abstention } from '../abstention.js';
import { fittingGroups, withHandles } from './handles.js';
import type { PromptedOperation } from './prompter.js';

export const answer: PromptedOperation<'answer'> = async (input, { prompter, signal }) => {
  const question = headOf(input.question, prompter.inputTokens / 2);
  const [best] = fittingGroups(input.memories, prompter.inputTokens - estimateTokens(question));
  if (!best) return abstention('There are no memories to answer from.');

  const { shown, find } = withHandles(best);
  const reply = await prompter.ask('answer', { question, memories: shown }, signal);
  if (reply.abstain) return abstention(reply.rationale);
  const citations = [...new Set(reply.citations.flatMap((handle) => find(handle)?.id ?? []))];
  if (citations.length === 0 || !reply.answer) {
    return abstention('The model gave no answer that cites a memory it was shown.');
  }
  return { ...reply, citations };
};
