import type { Question } from './read-question.js';
import type { Sentence } from './weigh-sentences.js';
import { WEIGHTS } from './weights.js';

/** A reader always finds some span. This says why a sentence, the best there is, still doesn't answer the question. */
export function objectionTo(question: Question, sentence: Sentence, all: Sentence[]): string | undefined {
  const has = (term: string): boolean => (sentence.matches.get(term) ?? 0) > 0;
  const known = (term: string): boolean => all.some(({ matches }) => matches.get(term));

  const own = Math.max(0, ...all.map(({ coverage, foreign }) => (foreign ? 0 : coverage)));
  const others = Math.max(0, ...all.map(({ coverage, foreign }) => (foreign ? coverage : 0)));
  if (sentence.foreign || others > own + WEIGHTS.misattributed || !question.relations.every(has)) {
    return 'What was recalled is about someone else.';
  }
  if (sentence.coverage < WEIGHTS.minCoverage || question.names.some((name) => !name.some(known))) {
    return 'What was recalled is about something else.';
  }
  return undefined;
}
