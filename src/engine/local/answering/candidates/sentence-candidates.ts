import { isAboutAnother, isUnstated } from '../evidence/doubts.js';
import type { Sentence } from '../evidence/weigh-sentences.js';
import type { Question } from '../read-question.js';
import { type Candidate, candidateOf } from './candidate.js';
import { hasShape } from './has-shape.js';

/** What can be offered without a reader. */
export function sentenceCandidates(question: Question, sentences: Sentence[]): Candidate[] {
  return sentences
    .filter(({ text }) => hasShape(question.form, text))
    .map((sentence) => {
      const { text } = sentence;
      const doubt = isUnstated(text, text.length) || isAboutAnother(question, text, text.length);
      return candidateOf(text, sentence, { doubt });
    });
}
