import { hasCode } from '../../../memory/errors.js';
import type { Embedder } from '../../../models/encoder-interfaces.js';
import { bestFirst, type Candidate, withSignals } from './candidate.js';
import type { Question } from './read-question.js';
import { impliedTerms, termsOf } from './terms.js';

/** Each costs a run of the embedder, and later ones seldom win. */
const CONSIDERED = 24;
/** What a known member of a kind gets: about the similarity of "instrument" and "cello". */
const KNOWN = 0.6;

/** Notes how far each span is the kind of thing that was asked for: "beagle" is a breed, and "Biscuit" is not. */
export async function withFit(
  embedder: Embedder | undefined,
  { focus, form }: Question,
  candidates: Candidate[],
): Promise<Candidate[]> {
  if (focus === '' || form !== 'thing') return candidates;
  const considered = candidates.slice(0, CONSIDERED);
  const wanted = termsOf(focus);
  const similarities = await similaritiesTo(
    embedder,
    focus,
    considered.map(({ text }) => text),
  );
  return bestFirst(
    considered.map((candidate, index) => {
      const implied = impliedTerms(candidate.text);
      const isKnown = wanted.every((term) => implied.has(term));
      const similarity = similarities[index];
      const fit = isKnown ? KNOWN : similarity && Math.min(KNOWN, similarity);
      return withSignals(candidate, { fit });
    }),
  );
}

async function similaritiesTo(
  embedder: Embedder | undefined,
  focus: string,
  texts: string[],
): Promise<number[]> {
  if (!embedder || texts.length === 0) return [];
  try {
    const [kind, ...others] = await embedder.embed([focus, ...texts], 'query');
    const baseline = embedder.baseline ?? 0;
    return others.map(({ vector }) => {
      const cosine = vector.reduce((sum, value, index) => sum + value * (kind?.vector[index] ?? 0), 0);
      return (cosine - baseline) / (1 - baseline);
    });
  } catch (error) {
    // Recall has told of this failure already, and the reader can answer alone.
    if (hasCode(error, 'model_unavailable', 'model_denied', 'model_output', 'rate_limited')) return [];
    throw error;
  }
}
