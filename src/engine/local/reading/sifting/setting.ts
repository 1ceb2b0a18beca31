import type { Cue } from '../../../../english/vocabulary/discourse.js';

/** What surrounds a clause. */
export interface Setting {
  cues: ReadonlySet<Cue>;
  /** "You" is another person, not an assistant. */
  amongPeople: boolean;
  /** The message asks for something. */
  asking: boolean;
  /** The message answers a question about a document that its speaker wants written. */
  dictating: boolean;
}

/** The speaker has called it a rule, a decision or a lesson. */
export function isDeclared({ cues }: Setting): boolean {
  return cues.has('rules') || cues.has('decision') || cues.has('lesson');
}
