import { LRUCache } from 'lru-cache';
import type { Token } from '../../../english/token.js';
import { UNNAMED_USER } from '../../../memory/vocabulary.js';
import { analyse } from './framing/analyse.js';
import type { PlainClause } from './framing/plain-clause.js';
import type { Transition } from './framing/transition.js';
import type { Slot } from './slots/slot.js';

/** What a claim says, in a form that can be compared with another's. */
export interface Frame {
  tokens: Token[];
  clause: PlainClause;
  /** The speaker whose life or work it is about, if it names one. */
  owner?: string;
  /** Whom or what it is about besides: "X's sister Anna" has a role and a name. */
  roles: string[];
  names: string[];
  /** Everything that it says, without its negation and without any value that it gives up. */
  terms: string[];
  slots: Slot[];
  /** The value that it gives up. */
  former: string[];
  /** Set when its verb tells of a change. */
  transition?: Transition;
  /** A state holds now; an event is over; a plan or a wish has not come about. */
  time: 'state' | 'event' | 'plan';
  negated: boolean;
  /** It has a "not" that isn't its main verb's. */
  deniesInside: boolean;
  /** It says that something held and no longer does. */
  ended: boolean;
  /** The thing that it ends, without the circumstances. */
  object: string[];
  /** It tells of a like or a dislike. */
  attitude: boolean;
  /** The words say that things were otherwise before. */
  changed: boolean;
  /** The words say that it holds beside something else. */
  additional: boolean;
  decided: boolean;
  undecided: boolean;
  hedged: boolean;
  atWork: boolean;
}

/** A memory is compared many times, and each candidate with many memories. */
const cache = new LRUCache<string, Frame>({ max: 2_000 });

/** Analyses a claim. `speakers` are the names that stand in it where someone said "I". */
export function frameOf(claim: string, speakers: string[] = []): Frame {
  const named = speakers.filter(
    (speaker) =>
      claim.toLowerCase().includes(speaker.toLowerCase()) && speaker.toLowerCase() !== UNNAMED_USER,
  );
  const key = JSON.stringify([claim, ...new Set(named)]);
  const frame = cache.get(key) ?? analyse(claim, named);
  cache.set(key, frame);
  return frame;
}
