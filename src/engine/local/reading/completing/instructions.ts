import { tokensOf, wordingOf } from '../../../../english/clause.js';
import { is, placesOf, says, type Token, trimPunctuation, wording } from '../../../../english/token.js';
import { type Cue, INSTRUCTING } from '../../../../english/vocabulary/discourse.js';
import { isNameLike } from '../../../../english/word-classes.js';
import type { Assertion } from '../assertion.js';
import type { Utterance } from '../splitting/utterance.js';

interface Instruction {
  assertion: Assertion;
  /** The utterances that it is made of, which say nothing besides. */
  covers: Utterance[];
}

/** More than this is a brief for one task. */
const MAX_TOKENS = 45;

/** Openings that label the rest of their sentence. */
const LABELS: [Cue, RegExp][] = [
  ['question', /^(?:open question|still undecided|tbd) :/],
  [
    'assumption',
    /^(?:let us )?assume .* (?:for now|until .*)|^for now ,? ?(?:let us )?assume |^(?:working )?assumption :/,
  ],
  [
    'rules',
    /^standing (?:request|rule|instruction) [,:] |^when i (?:say|type|write) .* i mean |^i would rather you /,
  ],
];

/**
 * The stretch of a sentence that gives a standing instruction, kept in the speaker's words. Instructions
 * come in too many shapes to parse: "any time you give me a recipe, grams please".
 */
export function instructionIn(sentence: Token[], utterances: Utterance[]): Instruction | undefined {
  const said = wording(sentence);
  const [label] = LABELS.find(([, opening]) => opening.test(said)) ?? [];
  if (label && sentence.length <= MAX_TOKENS) return verbatim(trimPunctuation(sentence), utterances, label);

  const marked = utterances.findIndex(({ clause }) => INSTRUCTING.test(wordingOf(clause)));
  const marker = utterances[marked];
  if (!marker || !isDirective(marker) || isNews(marker)) return undefined;
  // "... so make that a habit" needs the words before it.
  const pointsBack = says(marker.clause.rest[0], 'that this it them');
  if (pointsBack && marked === 0) return undefined;

  const end = utterances.findIndex((utterance, index) => index > marked && !isDirective(utterance));
  const covers = utterances.slice(pointsBack ? 0 : marked, end < 0 ? undefined : end);
  const tokens = stretchOf(sentence, covers);
  return tokens.length <= MAX_TOKENS && saysWhat(tokens) ? verbatim(tokens, covers, 'rules') : undefined;
}

function verbatim(said: Token[], covers: Utterance[], cue: Cue): Instruction {
  const clause = { lead: [], subject: [], verbs: [], rest: said };
  return { assertion: { clause, said, cues: new Set([cue]) }, covers };
}

function isDirective({ mood, clause }: Utterance): boolean {
  return mood !== 'question' && mood !== 'ellipsis' && !says(clause.subject[0], 'i my');
}

/** "The class is on Fridays from now on" instructs nobody. */
function isNews({ mood, clause }: Utterance): boolean {
  return (
    mood === 'statement' && !/\b(?:you|your|limits|please|rule|no|do not|never)\b/.test(wordingOf(clause))
  );
}

/** The words of a sentence from the first of some utterances to the last, with whatever joined them. */
function stretchOf(sentence: Token[], utterances: Utterance[]): Token[] {
  const places = utterances.flatMap(({ clause }) => placesOf(tokensOf(clause)));
  const [from, to] = [places[0]?.start ?? 0, places.at(-1)?.end ?? 0];
  return trimPunctuation(sentence.filter(({ place }) => place && place.start >= from && place.end <= to));
}

/** It says more than that something is to hold from now on. */
function saysWhat(tokens: Token[]): boolean {
  const content = wording(tokens.filter((token) => !is(token, 'PUNCT')))
    .replace(INSTRUCTING, '')
    .trim();
  return says(tokens[0], 'no enough') || content.includes(' ') || tokens.some(isNameLike);
}
