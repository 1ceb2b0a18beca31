import type { Range } from '../../../memory/text/spans.js';
import type { Kind, Permanence } from '../../../memory/vocabulary.js';
import type { Utterance, Window } from './windows.js';

/** What is said of a stretch of words, apart from whether to keep it. */
export interface Labels {
  kind: Kind;
  permanence: Permanence;
  importance: number;
  /** Any of `work`, `change`, `fix` and `reply`. training/guide.md defines them. */
  flags: string[];
  attribute?: { predicate: string; value: string };
}

/** A stretch of a turn that is worth keeping. */
export interface Selection extends Range, Labels {
  /** Its words, with what makes them a sentence: a dropped subject, or the thing that a pronoun stands for. */
  words: string;
  /** Where words were borrowed from. Offsets in the turn before are negative. */
  borrowed: Range[];
  /** How likely it is to be worth keeping. */
  confidence: number;
}

export interface SelectorInput {
  utterance: Utterance;
  window: Window;
}

export interface Selector {
  /** What may be worth keeping in each passage. */
  select(passages: SelectorInput[]): Promise<Selection[][]>;
  /** The labels of each passage as a whole, for words that are kept whatever they say. */
  label(passages: SelectorInput[]): Promise<Labels[]>;
}
