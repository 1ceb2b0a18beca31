import type { FullSurvey, Matches } from './survey.js';

/** Similarity runs from 0, for unrelated texts, to 1. From here on a text is on the question's topic. */
const CLEARLY_SIMILAR = 0.25;

/** Below this, sharing a word is a coincidence, unless it is much of the question. */
const SOMEWHAT_SIMILAR = 0.15;
const MUCH_OF_THE_QUESTION = 0.3;

/**
 * `clear` is enough to answer a question with, and `weak` is worth showing beside something that is.
 * Scores can't tell this, because they are relative to the best match, however poor.
 */
export type Relevance = 'clear' | 'weak' | 'none';

export function relevanceOf(
  { question }: FullSurvey,
  matches: Matches,
  index: number,
  exactCosine?: number,
): Relevance {
  const baseline = question?.baseline ?? 0;
  const similarity = ((exactCosine ?? (matches.cosines[index] as number)) - baseline) / (1 - baseline);
  const coverage = matches.coverage[index] ?? 0;
  if (similarity >= CLEARLY_SIMILAR || coverage >= MUCH_OF_THE_QUESTION) return 'clear';
  if (coverage > 0) return similarity < SOMEWHAT_SIMILAR ? 'weak' : 'clear';
  return similarity >= SOMEWHAT_SIMILAR ? 'weak' : 'none';
}
