import { categoryOf } from '../../../../english/categorized.js';
import { type Clause, tenseOf, tokensOf } from '../../../../english/clause.js';
import { except, is, render, says, type Token } from '../../../../english/token.js';
import type { Transition } from '../framing/transition.js';
import { keyWordsOf, termsOf } from '../terms.js';

/** One reading of a claim as an attribute and its value. */
export interface Slot {
  /** The terms that say which attribute of what. */
  topic: string[];
  value: string[];
  /** The value in the claim's words. */
  text: string;
  /** Only values of one type compete: `name`, `kind`, or a type of measure. */
  type: string;
  /**
   * `one`: a new value replaces the old. `several`: it does so only if the words mark a change.
   * `many`: only a correction replaces it.
   */
  takes: 'one' | 'several' | 'many';
  /** The name of a well-known attribute. */
  attribute?: string;
  /** The attribute in the claim's words. */
  label: string;
  /** The noun that names the attribute. */
  head?: string;
  /** The category of a well-known value. */
  category?: string;
  /** Terms of the topic that another telling may leave out. */
  spare?: string[];
  /** The topic is too loose to match a part of. */
  exact?: boolean;
  /** It describes the clause's subject, and nobody else whom the claim mentions. */
  personal?: boolean;
  /** The wording may mean something else, so a conflict is disputed and not settled. */
  doubtful?: boolean;
}

/** What is already known about a clause when its slots are read. */
export interface Reading {
  transition?: Transition;
  /** What is liked or disliked. */
  liked?: Token[];
  /** The claim's words before they were made plain. */
  said: string;
}

export function slot(topic: Token[], value: Token[], takes: Slot['takes'], more: Partial<Slot> = {}): Slot {
  const terms = termsOf(value);
  return {
    topic: termsOf(topic),
    // Even a light word counts when it is the whole value: "the default branch is main".
    value:
      terms.length > 0 ? terms : value.filter((token) => !is(token, 'DET', 'POSS')).map(({ word }) => word),
    text: render(says(value[0], 'a an the') ? value.slice(1) : value),
    type: 'name',
    takes,
    label: keyWordsOf(topic),
    category: categoryOf(value),
    ...more,
  };
}

/** Its value is given in words, and is no measure. */
export function isWorded({ type }: Slot): boolean {
  return type === 'name' || type === 'kind';
}

/** The clause's words but for the value, a verb that only tells of a change, and the date when it came about. */
export function wordsAround(clause: Clause, { transition }: Reading, value: Token[]): Token[] {
  const since =
    transition || tenseOf(clause) !== 'present' ? clause.rest.filter((token) => is(token, 'DATE')) : [];
  return except(tokensOf(clause), [...value, ...since, ...(transition ? clause.verbs : [])]);
}
