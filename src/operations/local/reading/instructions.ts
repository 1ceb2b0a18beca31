import { type Clause, tokensOf } from '../english/clause.js';
import { is, says, type Token, trimPunctuation, wording } from '../english/token.js';
import { INSTRUCTING } from '../vocabulary/discourse.js';
import type { Utterance } from './split-clauses.js';

/** More than this is a brief for one task. */
const MAX_TOKENS = 45;

function isDirective({ mood, clause }: Utterance): boolean {
  return mood !== 'question' && mood !== 'ellipsis' && !says(clause.subject[0], 'i my');
}

/**
 * The stretch of a sentence that gives a standing instruction, kept in the speaker's words. Instructions
 * come in too many shapes to parse: "any time you give me a recipe, grams please".
 */
export function instructionIn(
  sentence: Token[],
  utterances: Utterance[],
): { clause: Clause; covers: Utterance[] } | undefined {
  const marked = utterances.findIndex(({ clause }) => INSTRUCTING.test(wording(tokensOf(clause))));
  const marker = utterances[marked];
  if (!marker || !isDirective(marker) || says(marker.clause.subject[0], 'we our')) return undefined;

  // "... so make that a habit" needs the words before it.
  const pointsBack = says(marker.clause.rest[0], 'that this it them');
  const end = utterances.findIndex((utterance, index) => index > marked && !isDirective(utterance));
  const covers = utterances.slice(pointsBack ? 0 : marked, end < 0 ? undefined : end);
  const places = covers.flatMap(({ clause }) => tokensOf(clause)).flatMap(({ place }) => place ?? []);
  const [from, to] = [places[0]?.start ?? 0, places.at(-1)?.end ?? 0];
  const rest = trimPunctuation(
    sentence.filter(({ place }) => place && place.start >= from && place.end <= to),
  );

  const instruction = wording(rest.filter((token) => !is(token, 'PUNCT')))
    .replace(INSTRUCTING, '')
    .trim();
  if (
    rest.length > MAX_TOKENS ||
    (!says(rest[0], 'no') && !instruction.includes(' ')) ||
    (pointsBack && marked === 0)
  )
    return undefined;
  return { clause: { lead: [], subject: [], verbs: [], rest }, covers };
}
