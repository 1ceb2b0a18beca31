import type { Sentence } from '../evidence/weigh-sentences.js';
import { termsOf } from '../terms.js';
import { type Signals, scoreOf } from '../weights.js';

/** Words that might be the answer. */
export interface Candidate {
  text: string;
  terms: string[];
  sentence: Sentence;
  /** Its own, beside those of its sentence. */
  signals: Signals & { reading?: number };
  score: number;
}

export function candidateOf(text: string, sentence: Sentence, signals: Candidate['signals'] = {}): Candidate {
  return { text, terms: termsOf(text), sentence, signals, score: sentence.merit + scoreOf(signals) };
}

export function bestFirst(candidates: Candidate[]): Candidate[] {
  return candidates.toSorted((a, b) => b.score - a.score);
}
