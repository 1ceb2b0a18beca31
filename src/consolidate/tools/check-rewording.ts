import { SedimentError } from '../../memory/errors.js';
import type { Candidate } from '../../memory/records/candidate.js';
import { contentStems } from '../../memory/text/spans.js';
import { denies, ENGLISH, without } from '../extraction/checks/wording.js';

/** An agent's words rest on the candidate's evidence, so they may not leave it behind or turn it round. */
export function checkRewording({ draft, evidence }: Candidate, words: string): void {
  if (denies(draft.claim, words) || denies(words, draft.claim)) {
    throw new SedimentError('needs_review', "The agent's wording differs from the draft in a negation.");
  }
  const source = [draft.claim, ...evidence.map(({ quote }) => quote)].join('\n');
  // A translation has no words in common with its source.
  if (!ENGLISH.test(source) || !ENGLISH.test(words)) return;
  const known = contentStems(source);
  const own = [...contentStems(without(words, draft.entity))];
  if (own.length > 0 && !own.some((stem) => known.has(stem))) {
    throw new SedimentError('needs_review', "The agent's wording has nothing in common with the evidence.");
  }
}
