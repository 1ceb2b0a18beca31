import type { Engine } from '../../engine/engine.js';
import type { Extractor } from './extractor.js';

const LOCAL_BATCH_TOKENS = 6_000;

/** What a tuned model reads in one call. */
const CARD_BATCH_TOKENS = 1_500;

/** The extractor for an engine, and how many tokens of episodes it reads at once. */
export async function chooseExtractor({
  kind,
  model,
}: Engine): Promise<{ extract: Extractor; batchTokens: number }> {
  if (kind === 'model' && model)
    return (await import('./contract/contract-extractor.js')).contractExtractor(model);
  const { chainedExtractor } = await import('./chained-extractor.js');
  return { extract: chainedExtractor, batchTokens: kind === 'card' ? CARD_BATCH_TOKENS : LOCAL_BATCH_TOKENS };
}
