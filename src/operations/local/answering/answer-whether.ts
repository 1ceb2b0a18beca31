import { isAboutAnother, isEnded, isNegated, isUnstated } from './doubts.js';
import type { Question } from './read-question.js';
import type { Sentence } from './weigh-sentences.js';
import { WEIGHTS } from './weights.js';

/** Yes or no, if a sentence states or denies all that was asked. Silence is never a no. */
export function answerWhether(
  question: Question,
  sentences: Sentence[],
): { text: string; sentence: Sentence } | undefined {
  for (const sentence of sentences) {
    const { text, coverage, foreign } = sentence;
    const place = text.length - 1;
    if (foreign || coverage < WEIGHTS.yes || text.endsWith('?')) continue;
    if (isUnstated(text, place) || isAboutAnother(question, text, place)) continue;
    return { text: isNegated(text, place) || isEnded(question, text, place) ? 'No' : 'Yes', sentence };
  }
  return undefined;
}
