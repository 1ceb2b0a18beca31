import type { LoadedModel } from './load-model.js';

/** The query may take this share of the input, so that a long one can't crowd out the passage. */
const QUERY_SHARE = 0.25;

/** The log-odds that a passage is relevant to a query. */
export async function scorePair(model: LoadedModel, query: string, passage: string): Promise<number> {
  const { tokenizer, maxTokens } = model;
  const first = tokenizer.split(query, Math.floor(maxTokens * QUERY_SHARE));
  const second = tokenizer.split(passage, maxTokens - tokenizer.overhead - first.length);
  const logits = (await model.run(tokenizer.frame(first, second)))('logits');
  // A model has one output, or two: irrelevant and relevant.
  return (logits.at(-1) as number) - (logits.at(-2) ?? 0);
}
