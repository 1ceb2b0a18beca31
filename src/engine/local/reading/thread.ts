import type { Clause } from '../../../english/clause.js';
import type { Referents } from './references/referents.js';

/** What a speaker's next words may refer back to. */
export interface Thread {
  referents: Referents;
  lastKept?: Clause;
  /** A subject that is left out is the speaker. */
  impliesSpeaker: boolean;
}
