import { categorized } from '../english/noun-phrase.js';
import { is, OWNER, render, says, type Token } from '../english/token.js';
import { termsOf } from './terms.js';
import type { Transition } from './transition.js';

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
  changed: Transition['changed'];
  /** What is liked or disliked. */
  attitude?: Token[];
  time: 'state' | 'event' | 'plan';
  words: string;
}

export function slot(topic: Token[], value: Token[], takes: Slot['takes'], more: Partial<Slot> = {}): Slot {
  return {
    topic: termsOf(topic),
    value:
      termsOf(value).length > 0
        ? termsOf(value)
        : value.filter((token) => !is(token, 'DET', 'POSS')).map(({ word }) => word),
    text: render(says(value[0], 'a an the') ? value.slice(1) : value),
    type: 'name',
    takes,
    label: render(
      topic.filter((token) => termsOf([token]).length > 0).map((token) => ({ ...token, glued: false })),
    ),
    category: categorized(value)[0]?.category,
    ...more,
  };
}

/** The subject is the speaker, alone or with others. */
export function isSpeaker(subject: Token[]): boolean {
  const isOwner = (token: Token | undefined): boolean => token?.word === OWNER || says(token, 'i we');
  return (
    (isOwner(subject[0]) && (subject.length === 1 || says(subject[1], 'and'))) ||
    (isOwner(subject.at(-1)) && says(subject.at(-2), 'and'))
  );
}
