import type { Engine } from '../../operations/open-engine.js';
import { chainedExtractor } from './chained-extractor.js';
import type { Extractor } from './extractor.js';

/** The extractor for an engine, and how many tokens of episodes it reads at once. */
export async function chooseExtractor(_engine: Engine): Promise<{ extract: Extractor; batchTokens: number }> {
  return { extract: chainedExtractor, batchTokens: 6_000 };
}
