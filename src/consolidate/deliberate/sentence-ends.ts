import { limits } from '../../memory/limits.js';
import type { NewCandidate } from '../../memory/records/candidate.js';
import { overlap } from '../../memory/text/cut-text.js';
import { contentStems } from '../../memory/text/locate-span.js';
import { sentenceRanges } from '../../memory/text/sentences.js';

/** One word alone is a "please" or a "thanks". */
const FEWEST_WORDS = 2;

/**
 * The local engine passes over a clause that it can't read, such as "but only on weekdays". In a text that was
 * meant to be kept whole, the rest of a sentence joins the claim that it follows.
 */
export function withSentenceEnds(candidates: NewCandidate[], text: string): NewCandidate[] {
  const sentences = sentenceRanges(text);
  const spans = candidates.flatMap(({ evidence }) => evidence.filter(({ context }) => !context));
  return candidates.map((candidate) => {
    const { draft, evidence } = candidate;
    const last = evidence.findLast(({ context }) => !context);
    const sentence = last && sentences.find(({ start, end }) => start < last.end && last.end < end);
    if (!sentence || spans.some((span) => overlap(span, { start: last.end, end: sentence.end })))
      return candidate;

    const rest = text.slice(last.end, sentence.end);
    const said = contentStems(draft.claim);
    const unsaid = [...contentStems(rest)].filter((stem) => !said.has(stem));
    const claim = draft.claim.replace(/\.$/, '') + rest;
    if (unsaid.length < FEWEST_WORDS || claim.length > limits.claim) return candidate;
    return {
      ...candidate,
      draft: { ...draft, claim },
      evidence: evidence.map((span) => (span === last ? { ...span, end: sentence.end } : span)),
    };
  });
}
