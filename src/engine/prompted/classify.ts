import { headOf } from '../../models/language/fit-text.js';
import { labelsOf } from './labels-of.js';
import type { PromptedOperation } from './prompter.js';

export const classify: PromptedOperation<'classify'> = async ({ text }, { prompter, signal }) => {
  const reply = await prompter.ask('classify', { text: headOf(text, prompter.inputTokens) }, signal);
  return { ...reply, tags: labelsOf(reply.tags), concepts: labelsOf(reply.concepts) };
};
