import type { OutputOf } from './operations.js';

/** What every engine replies when the memories don't settle a question. */
export function abstention(rationale: string): OutputOf<'answer'> {
  const answer = 'I do not have enough information to answer that.';
  return { rationale, answer, citations: [], confidence: 0, abstain: true };
}
