import type { Clause } from '../../../english/clause.js';
import type { Token } from '../../../english/token.js';
import type { Cue } from '../../../english/vocabulary/discourse.js';

/** A complete clause that its speaker asserts, and that is worth keeping. */
export interface Assertion {
  clause: Clause;
  /** The words of its turn that state it. */
  said: Token[];
  cues: ReadonlySet<Cue>;
  /** The conjunctions, marks and fillers before it. */
  opening?: string[];
  hedged?: boolean;
  /** What it takes for granted, which is kept in its place if it proves to be of no lasting use. */
  asides?: Assertion[];
}
