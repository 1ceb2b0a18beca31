import { type Clause, tokensOf } from '../english/clause.js';
import { isNameLike } from '../english/noun-phrase.js';
import { is, says, type Token, trimPunctuation, wording } from '../english/token.js';
import { type Cue, INSTRUCTING } from '../vocabulary/discourse.js';
import type { Utterance } from './split-clauses.js';

/** More than this is a brief for one task. */
const MAX_TOKENS = 45;

/** Openings that label the rest of their sentence. */
const NOTES: [Cue, RegExp][] = [
  ['question', /^(?:open question|still undecided|tbd) :/],
  [
    'assumption',
    /^(?:let us )?assume .* (?:for now|until .*)|^for now ,? ?(?:let us )?assume |^(?:working )?assumption :/,
  ],
  [
    'rules',
    /^standing (?:request|rule|instruction) [,:] |^(?:new )?(?:rule|convention) : {2}\S+ \S|^when i (?:say|type|write) .* i mean |^i would rather you /,
  ],
];

function verbatim(rest: Token[]): Clause {
  return { lead: [], subject: [], verbs: [], rest };
}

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
): { clause: Clause; covers: Utterance[]; cue: Cue } | undefined {
  const noted = NOTES.find(([, opening]) => opening.test(wording(sentence)));
  if (noted && sentence.length <= MAX_TOKENS)
    return { clause: verbatim(trimPunctuation(sentence)), covers: utterances, cue: noted[0] };

  const marked = utterances.findIndex(({ clause }) => INSTRUCTING.test(wording(tokensOf(clause))));
  const marker = utterances[marked];
  if (!marker || !isDirective(marker)) return undefined;
  // "The class is on Fridays from now on" is news, and instructs nobody.
  if (
    marker.mood === 'statement' &&
    !/\b(?:you|your|limits|please|rule|no|do not|never)\b/.test(wording(tokensOf(marker.clause)))
  )
    return undefined;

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
    (!says(rest[0], 'no enough') && !instruction.includes(' ') && !rest.some(isNameLike)) ||
    (pointsBack && marked === 0)
  )
    return undefined;
  return { clause: verbatim(rest), covers, cue: 'rules' };
}
