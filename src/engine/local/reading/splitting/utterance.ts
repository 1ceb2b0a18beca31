import type { Clause } from '../../../../english/clause.js';
import type { Mood } from './mood.js';

/** One clause of a sentence, with what it does and how it was introduced. */
export interface Utterance {
  clause: Clause;
  mood: Mood;
  /** The conjunctions, marks and fillers before it. */
  opening: string[];
  hedged: boolean;
}

export function asksForSomething({ mood }: Utterance): boolean {
  return mood === 'question' || mood === 'command';
}
