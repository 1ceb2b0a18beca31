import { embedText } from './embed-text.js';
import type { LoadedModel } from './load-model.js';

/** No query has anything to do with any document. */
const QUERIES = [
  'When is the invoice due?',
  'Which trains stop here?',
  'favourite composer',
  'Who fixed the login bug?',
];
const DOCUMENTS = [
  'The soup needs more salt.',
  'I repotted the ferns and moved them out of the sun.',
  'Glaciers carve wide valleys.',
  'Her knee is much better after a week of rest.',
];

/** The mean cosine of a query and an unrelated text, which differs widely between models. */
export async function measureBaseline(model: LoadedModel): Promise<number> {
  const queries = await meanVector(model, QUERIES, 'query');
  const documents = await meanVector(model, DOCUMENTS, 'document');
  return queries.reduce((sum, value, index) => sum + value * (documents[index] as number), 0);
}

async function meanVector(
  model: LoadedModel,
  texts: string[],
  purpose: 'query' | 'document',
): Promise<number[]> {
  let mean: number[] = [];
  for (const text of texts) {
    const { vector } = await embedText(model, text, purpose);
    mean = Array.from(vector, (value, index) => (mean[index] ?? 0) + value / texts.length);
  }
  return mean;
}
